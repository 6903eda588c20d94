const collator = new Intl.Collator('en', { numeric: true })

/** The sort order of levels and classes: numbers first, by value, and then other names alphabetically. */
export function compareNames(first: string, second: string): number {
  const firstNumber = plainNumber(first)
  const secondNumber = plainNumber(second)
  if (Number.isNaN(firstNumber) !== Number.isNaN(secondNumber)) return Number.isNaN(firstNumber) ? 1 : -1
  // Each later comparison breaks the ties of the previous one.
  return firstNumber - secondNumber || collator.compare(first, second) || compareCodeUnits(first, second)
}

function plainNumber(name: string): number {
  return /^-?\d+(\.\d+)?$/.test(name) ? Number(name) : NaN
}

function compareCodeUnits(first: string, second: string): number {
  if (first === second) return 0
  return first < second ? -1 : 1
}
