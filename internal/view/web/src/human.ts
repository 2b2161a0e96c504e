// Figures that the page works out by itself, such as those under the pointer. This is the twin of internal/human, and a
// test holds the two together. The panels' tables come from the server ready to read.

/** Like toFixed, but a tie goes to the even digit, as in Go. */
function fixed(value: number, decimals: number): string {
  const isTieAboveEven = /[02468]\.?50{24}$/.test(value.toFixed(decimals + 25));
  return (isTieAboveEven ? value * (1 - Number.EPSILON) : value).toFixed(decimals);
}

const threeDigits = (value: number) => fixed(value, value < 9.995 ? 2 : value < 99.95 ? 1 : 0);

export function seconds(value: number): string {
  if (value < 0) return `-${seconds(-value)}`;
  if (value === 0) return "0";
  if (value < 0.9995e-6) return `${fixed(value * 1e9, 0)} ns`;
  const [scaled, unit] = value < 0.9995e-3 ? [value * 1e6, "µs"] : value < 0.9995 ? [value * 1e3, "ms"] : [value, "s"];
  return `${scaled < 99.95 ? threeDigits(scaled) : count(Math.round(scaled))} ${unit}`;
}

/** A part of the run. A short one gets the digits that tell its ends apart. */
export function span(from: number, to: number): string {
  if (to - from >= to / 20) return `${seconds(from)} to ${seconds(to)}`;
  const [scale, unit] = to < 1 ? [1e3, "ms"] : [1, "s"];
  const decimals = Math.max(0, 1 - Math.floor(Math.log10(Math.max(to - from, 1e-9) * scale) + 1e-6));
  return `${fixed(from * scale, decimals)} ${unit} to ${fixed(to * scale, decimals)} ${unit}`;
}

export function percent(share: number): string {
  if (!Number.isFinite(share)) return "–";
  if (share >= 0.995 && share < 0.9995) return ">99%";
  return share > 0 && share < 0.005 ? "<1%" : `${fixed(100 * share, 0)}%`;
}

export function count(value: number): string {
  return value.toLocaleString("en-US");
}

export function plural(value: number, noun: string): string {
  return `${count(value)} ${noun}${value === 1 ? "" : "s"}`;
}

const BYTE_UNITS = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];

export function bytes(amount: number): string {
  let [value, unit] = [Math.round(amount), 0];
  for (; value >= 999.5; unit++) value /= 1024;
  return `${unit ? threeDigits(value) : value} ${BYTE_UNITS[unit]}`;
}

/** A value of any size, such as one that the program recorded. A huge or tiny one gets an exponent. */
export function quantity(value: number): string {
  const size = Math.abs(value);
  if (size >= 1e12 || (size > 0 && size < 1e-4)) return value.toExponential(3).replace(/\.?0+e/, "e");
  return value.toLocaleString("en-US", { maximumSignificantDigits: 4 });
}

const UNITS = new Map([
  ...Object.entries({ ns: 1e-9, µs: 1e-6, ms: 1e-3, "%": 0.01 }),
  ...BYTE_UNITS.map((unit, power) => [unit, 1024 ** power] as const),
]);

/** Reads a figure back, for sorting and for bars. It is undefined if the text is no figure. */
export function figureIn(text: string): number | undefined {
  const [, bound, digits, unit = ""] = /^([<>]?)([-+]?\d[\d,]*\.?\d*(?:e[-+]\d+)?) ?(\S*)$/.exec(text) ?? [];
  if (digits === undefined) return undefined;
  const within = bound === "<" ? -0.75 : bound === ">" ? 0.75 : 0;
  return (Number(digits.replaceAll(",", "")) + within) * (UNITS.get(unit) ?? 1);
}
