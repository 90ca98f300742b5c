// Figures, rounded as `irglot stats` rounds them.

/**
 * @param {number} amount
 * @param {number} base
 * @param {string[]} units
 */
function scaled(amount, base, units) {
  const power = units.findLastIndex((_, power) => amount >= base ** power);
  if (power <= 0) return `${amount}${units[0]}`;
  const digits = { minimumFractionDigits: 2, maximumFractionDigits: 2, useGrouping: false };
  return (
    (amount / base ** power).toLocaleString("en", { ...digits, roundingMode: "halfEven" }) + units[power]
  );
}

/** @param {number} amount */
export const bytes = (amount) => scaled(amount, 1024, [" B", " KiB", " MiB", " GiB", " TiB", " PiB", " EiB"]);

/** @param {number} amount */
export const flops = (amount) => scaled(amount, 1000, ["", " k", " M", " G", " T", " P", " E"]);

/** @param {number} amount */
export const count = (amount) => amount.toLocaleString("en");

/** @param {number[]} amounts */
export const sum = (amounts) => amounts.reduce((total, amount) => total + amount, 0);

/** @param {Counts} counts */
export const changeCounts = ([added, removed, changed]) => `+${added} −${removed} ~${changed}`;
