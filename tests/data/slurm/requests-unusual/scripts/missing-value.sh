#!/bin/bash
#SBATCH -n
sleep 3000
