#!/bin/bash
#SBATCH -n
#SBATCH 4
sleep 3000
