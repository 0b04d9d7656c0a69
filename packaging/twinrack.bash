# Bash completion for twinrack and twinrack-gui. The words come from --help, so they cannot fall behind it.
_twinrack() {
  local program=$1 current=$2 previous=$3 words='' share
  local -a asked=("$program")
  share=$(dirname "$(realpath "$(command -v "$program")")")/../share/twinrack
  [[ $program == *-gui ]] || ((COMP_CWORD == 1)) || asked+=("${COMP_WORDS[1]}")

  if [[ $current == -* ]]; then
    words=$("${asked[@]}" --help 2>/dev/null | grep -oE -- '--[a-z][a-z-]+' | sort -u)
  elif [[ $program != *-gui ]] && ((COMP_CWORD == 1)); then
    words=$("$program" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]\+\) .*/\1/p')
  elif [[ $previous == --policy ]]; then
    words='slurm fcfs easy conservative'
  else
    local folder=''
    case $previous in
      --platform) folder=platforms ;;
      lesson) folder=scenes/lessons ;;
      sweep | plan) folder=scenes/studies ;;
      run | shell | gui | diagnose | compare | *twinrack-gui) folder=scenes ;;
    esac
    [[ -z $folder ]] || words=$(basename -s .yaml "$share/$folder"/*.yaml)
    compopt -o filenames 2>/dev/null
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current"; compgen -f -- "$current")
    return
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}
complete -F _twinrack twinrack twinrack-gui
