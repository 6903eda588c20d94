type Figure = number | null | undefined

const noFigure = '–'

export function formatSeconds(value: Figure): string {
  if (typeof value !== 'number') return noFigure
  return value < 1 ? `${Number((1000 * value).toPrecision(3))} ms` : `${Number(value.toPrecision(3))} s`
}

export function formatRatio(value: Figure): string {
  return value && Number.isFinite(value) ? `${value.toFixed(value < 100 ? 1 : 0)}×` : noFigure
}

export function formatMegabytes(bytes: Figure): string {
  return bytes ? `${Math.round(bytes / 2 ** 20)} MB` : noFigure
}

/** Prints the head of a Markdown table, and returns a function that prints a row. */
export function startTable(...headings: string[]): (...cells: string[]) => void {
  const widths = headings.map((heading, column) => Math.max(heading.length, column === 0 ? 28 : 8))
  const printRow = (...cells: string[]): void => {
    const padded = cells.map((cell, at) => (at === 0 ? cell.padEnd(widths[at]) : cell.padStart(widths[at])))
    console.log(`| ${padded.join(' | ')} |`)
  }
  console.log()
  printRow(...headings)
  printRow(...widths.map((width, column) => '-'.repeat(width - 1) + (column === 0 ? '-' : ':')))
  return printRow
}

/** Prints whether a measured ratio reaches its target. A ratio that could not be measured is skipped. */
export function checkSpeedUp(measure: string, value: number, targetRatio: number): void {
  if (Number.isFinite(value))
    checkTarget(`${measure}: ${formatRatio(value)} (target ${targetRatio}×)`, value >= targetRatio)
}

/** Prints whether a target was met. A miss makes the run exit with 1. */
export function checkTarget(statement: string, met: boolean): void {
  console.log(`${met ? 'met   ' : 'MISSED'} ${statement}`)
  if (!met) process.exitCode = 1
}
