export interface Score {
  name: string;
  /** Times Nakama. */
  times: number;
  target: number;
}

const [WIDTH, LEFT, TOP, ROW, BAR, LONGEST_BAR] = [760, 200, 44, 44, 15, 500];
const [MEASURED, TARGET] = ['#0b62c4', '#8a8a8a'];

/** An SVG of each case's speed beside its target. */
export function chartOf(scores: readonly Score[]): string {
  const scale = LONGEST_BAR / Math.max(...scores.flatMap(({ times, target }) => [times, target]));
  const rows = scores.flatMap(({ name, times, target }, index) => {
    const y = TOP + index * ROW;
    return [
      `<text x="${LEFT - 10}" y="${y + BAR + 4}" text-anchor="end">${name}</text>`,
      bar(y, times, MEASURED, scale),
      bar(y + BAR + 1, target, TARGET, scale),
    ];
  });
  const size = `width="${WIDTH}" height="${TOP + scores.length * ROW}"`;
  const key = `<tspan fill="${MEASURED}">■ measured</tspan> <tspan fill="${TARGET}">■ target</tspan>`;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="sans-serif" font-size="12" fill="#222">`,
    `<rect ${size} fill="#fff"/>`,
    `<text x="${LEFT}" y="24" font-weight="bold">Requests a second, as times Nakama's: ${key}</text>`,
    ...rows,
    '</svg>\n',
  ].join('\n');
}

function bar(y: number, times: number, colour: string, scale: number): string {
  const width = Math.round(times * scale);
  const rect = `<rect x="${LEFT}" y="${y}" width="${width}" height="${BAR}" fill="${colour}"/>`;
  return `${rect}<text x="${LEFT + width + 6}" y="${y + BAR - 3}">${times.toFixed(1)}</text>`;
}
