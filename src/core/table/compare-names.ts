const collator = new Intl.Collator('en', { numeric: true })

/** The order of levels and classes everywhere: numbers first and by their value, then the rest alphabetically. */
export function compareNames(first: string, second: string): number {
  const firstNumber = plainNumber(first)
  const secondNumber = plainNumber(second)
  if (Number.isNaN(firstNumber) !== Number.isNaN(secondNumber)) return Number.isNaN(firstNumber) ? 1 : -1
  // Each comparison decides only where those before it found no difference.
  return firstNumber - secondNumber || collator.compare(first, second) || compareCodeUnits(first, second)
}

function plainNumber(name: string): number {
  return /^-?\d+(\.\d+)?$/.test(name) ? Number(name) : NaN
}

function compareCodeUnits(first: string, second: string): number {
  if (first === second) return 0
  return first < second ? -1 : 1
}
