# shellcheck shell=bash
# A box of water on two thread-MPI ranks. The one for PME spins while the other computes the forces between pairs. The fix
# shortens the cut-off, which halves those pairs.
prepare() {
  printf '%s\n' '#include "oplsaa.ff/forcefield.itp"' '#include "oplsaa.ff/spce.itp"' '[ system ]' water '[ molecules ]' >topol.top
  gmx -quiet solvate -cs spc216.gro -box 4 -o conf.gro -p topol.top
  for form in slow:1.6 fixed:1.25; do
    printf '%s\n' 'nsteps = 300' 'dt = 0.001' 'coulombtype = PME' 'fourierspacing = 0.2' "rcoulomb = ${form#*:}" "rvdw = ${form#*:}" \
      'tcoupl = v-rescale' 'tc-grps = system' 'tau-t = 0.1' 'ref-t = 300' 'ld-seed = 1' >run.mdp
    gmx -quiet grompp -f run.mdp -o "${form%:*}.tpr"
  done
}

run() {
  timed traced gmx -quiet -nobackup mdrun -s "$1.tpr" -ntmpi 2 -npme 1 -ntomp 1 -notunepme -noconfout -pin off
  # The last column of the log's table of cycles is a percentage of both ranks' time.
  awk '/^ (PME wait for PP|Wait \+ Recv. PME F)/ { percent += $NF } END { print percent / 100 }' md.log >logged
}
