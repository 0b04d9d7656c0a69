#!/bin/bash
#BSUB -J lsf -n 4 -W 7
sleep 3000
