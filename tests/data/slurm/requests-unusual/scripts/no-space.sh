#!/bin/bash
#SBATCH-n4
#SBATCH	-t	5
#SBATCH
sleep 3000
