import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import { Argument, Command } from 'commander';
import which from 'which';
import { Bench, type Suite } from './harness/bench.js';

const suites = readdirSync(new URL('suites', import.meta.url))
  .filter((file) => file.endsWith('.ts'))
  .map((file) => file.slice(0, -3));

const command = new Command('npm run bench --')
  .addArgument(new Argument('[suites...]', 'all of them by default').choices(suites))
  .option('--seconds <n>', 'how long each round is loaded', '3')
  .option('--sizes <list>', 'numbers of players or posts', '1000,100000,1000000')
  .option('--only <pattern>', 'run only the cases whose name matches', '')
  .option('--nakama <program>', 'also take turns with this Nakama')
  .option('--chart <file>', 'draw the comparison with Nakama, as SVG')
  .parse();
const { seconds, sizes, only, nakama, chart } =
  command.opts<Record<'seconds' | 'sizes' | 'only' | 'nakama' | 'chart', string>>();

if (!which.sync('wrk', { nothrow: true }))
  command.error('The benchmark needs wrk: apt-get install wrk, or brew install wrk.');
console.log(`Node ${process.version}, ${cpus().length} ${process.arch} cores`);
const bench = await Bench.start({
  seconds: Number(seconds),
  sizes: sizes.split(',').map(Number),
  only: new RegExp(only, 'i'),
  nakama,
  chart,
});
for (const name of command.args.length > 0 ? command.args : suites) {
  const suite = (await import(`./suites/${name}.ts`)) as { default: Suite };
  await suite.default(bench);
}
console.log(`\nBelow target: ${bench.missedTargets.join('; ') || 'none'}`);
if (bench.failures.length > 0) command.error(`Failed: ${bench.failures.join('; ')}`);
process.exit(0);
