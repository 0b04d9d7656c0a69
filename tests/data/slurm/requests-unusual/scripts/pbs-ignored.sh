#!/bin/bash
#SBATCH --ignore-pbs
#PBS -l nodes=2
sleep 3000
