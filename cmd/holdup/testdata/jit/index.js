function rebuild(sum) {
  for (let i = 0; i < 1e6; i++) sum = (Math.imul(sum, 31) + (sum >> 7)) | 0;
  return sum;
}

function main() {
  let sum = 1;
  while (process.cpuUsage().user < 300e3) sum = rebuild(sum);
  console.log(process.pid);
}

main();
