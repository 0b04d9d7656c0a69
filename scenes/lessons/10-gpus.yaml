# A GPU speeds up only code that was written for it.
format: 1
title: What a GPU does for you
platform:
  name: classroom
  nodes:
    n: {count: 3, cores: 16, memory: 64GB, speed: 30GFlops}
    gpu: {count: 1, cores: 16, memory: 256GB, gpus: "a100:4", speed: 30GFlops, gpu: {speed: 18TFlops, pcie: 24GB/s}}
  partitions:
    cpu: {nodes: n, default: yes, max_time: 1d}
    gpu: {nodes: gpu, max_time: 1d}
start: 2027-01-04T09:00
shell:
  user: student
  programs:
    # The same arithmetic. The second does all but the preparation on one GPU.
    train: {work: {flops: 432TFlop, threads: 4, memory: 9GB}, prints: Trained on the CPUs.}
    train_cuda: {work: {flops: 21.6TFlop, threads: 4, memory: 9GB, gpu: {flops: 410.4TFlop, copy: 900GB, used: 1}}, prints: Trained with CUDA.}
  files:
    train.sh: "#!/bin/bash\n#SBATCH --job-name=train\n#SBATCH --cpus-per-task=4\n#SBATCH --time=02:00:00\n./train\n"
    cuda.sh: "#!/bin/bash\n#SBATCH --job-name=cuda\n#SBATCH --cpus-per-task=4\n#SBATCH --time=02:00:00\n./train_cuda\n"

lesson:
  - say: >
      A GPU is a second kind of processor, with a memory of its own and thousands of simple arithmetic units. This cluster
      has {cluster.gpus}, all in one node. First see how `./train`, an ordinary program with four threads, does without one.
    task: Submit `train.sh`, and `wait`.
    job: plain
    check:
      plain.name = train and plain.gpus = 0 and plain.cpus = 4: Submit `train.sh` as it is.
      plain.state = COMPLETED:
    solution: [sbatch train.sh, wait]
    mistakes: [[sbatch -p gpu --gpus=1 train.sh, wait]]
    explain: It took {plain.elapsed} on {plain.cpus} CPUs.

  - say: To get a GPU, name the partition that has them and say how many you want, as in `-p gpu --gpus=1`.
    ask: How long does the same program take with a GPU?
    choices:
      Just as long: hopeful.elapsed >= 0.9 * plain.elapsed
      About half: hopeful.elapsed > 0.1 * plain.elapsed and hopeful.elapsed < 0.9 * plain.elapsed
      A tenth of the time, or less: hopeful.elapsed <= 0.1 * plain.elapsed
    answer: a
    task: Submit `train.sh` with one GPU, and `wait`.
    job: hopeful
    check:
      hopeful.name = train and hopeful.cpus = plain.cpus: Submit `train.sh`, with the CPUs that it asks for.
      hopeful.gpus = 1 and hopeful.partition = gpu: Ask for one GPU, in the partition `gpu`.
      hopeful.state = COMPLETED:
    solution: [sbatch -p gpu --gpus=1 train.sh, wait, "seff {hopeful.id}"]
    mistakes: [[sbatch -p gpu train.sh, wait], [sbatch -p gpu --gpus=1 -c 3 train.sh, wait], sbatch --gpus=1 train.sh]
    explain: >
      {hopeful.elapsed} again. Nothing moves to a GPU by itself: the program has to copy its data there, and start code that
      was compiled for it. This one never did, and kept the most expensive part of the cluster idle.

  - say: "`./train_cuda` is the same program, rewritten with CUDA for NVIDIA's GPUs. `cuda.sh` runs it."
    ask: You send it to the partition `gpu`, but forget `--gpus`. What happens?
    choices:
      It finds no GPU, and fails: forgetful.state = FAILED
      It uses one of the node's idle GPUs: forgetful.state = COMPLETED
    answer: a
    task: Type `sbatch -p gpu cuda.sh`, `wait`, and read the output file.
    job: forgetful
    check:
      forgetful.name = cuda and forgetful.partition = gpu and forgetful.gpus = 0: Submit `cuda.sh` with `-p gpu` alone.
      forgetful.over = yes and forgetful.state != CANCELLED:
    solution: [sbatch -p gpu cuda.sh, wait, "cat slurm-{forgetful.id}.out"]
    mistakes: [[sbatch -p gpu --gpus=1 cuda.sh, wait]]
    explain: >
      It ran on {forgetful.nodelist}, next to {cluster.gpus} idle GPUs, but a job sees only those that it asked for. Some programs
      do not fail but quietly use the CPUs, which is harder to notice.

  - say: It takes both, a program that is written for a GPU and a job that asks for one.
    task: Train in under ten minutes.
    job: quick
    check:
      quick.over = yes:
      quick.state = COMPLETED and quick.output has Trained: Job {quick.id} did not finish the training.
      quick.elapsed < 10min: That took {quick.elapsed}. Which script uses the GPU?
      quick.gpus = 1: Start with one GPU.
    solution: [sbatch -p gpu --gpus=1 cuda.sh, wait]
    mistakes: [[sbatch -p gpu --gpus=1 train.sh, wait], [sbatch cuda.sh, wait]]
    explain: >
      {quick.elapsed}, which is {plain.elapsed / quick.elapsed} times faster. Most of what is left is preparing the data on the CPUs,
      and copying it to the GPU. A faster GPU would shorten neither.

  - say: The node has {cluster.gpus} GPUs.
    ask: How long does it take with all of them?
    choices:
      A quarter of the time: lavish.elapsed < 0.4 * quick.elapsed
      Somewhat less than with one: lavish.elapsed >= 0.4 * quick.elapsed and lavish.elapsed < 0.97 * quick.elapsed
      Just as long as with one: lavish.elapsed >= 0.97 * quick.elapsed
    answer: c
    task: Submit `cuda.sh` with four GPUs, and `wait`.
    job: lavish
    check:
      lavish.name = cuda and lavish.gpus = 4: Submit `cuda.sh` with `-p gpu --gpus=4`.
      lavish.state = COMPLETED:
    solution: [sbatch -p gpu --gpus=4 cuda.sh, wait, "seff {lavish.id}"]
    mistakes: [[sbatch -p gpu --gpus=2 cuda.sh, wait]]
    explain: >
      {lavish.elapsed}, with {lavish.gpus - 1} GPUs idle. Using several is one more thing that a program must be written for. Check
      its manual, and on a real cluster watch `nvidia-smi` on the node during a short trial.
