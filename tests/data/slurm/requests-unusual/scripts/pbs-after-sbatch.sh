#!/bin/bash
#SBATCH -t 9 -n 3
set -e
#PBS -l walltime=00:05:00,mem=2gb
sleep 3000
