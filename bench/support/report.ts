type Figure = number | null | undefined

const none = '–'

export function seconds(value: Figure): string {
  if (typeof value !== 'number') return none
  return value < 1 ? `${Number((1000 * value).toPrecision(3))} ms` : `${Number(value.toPrecision(3))} s`
}

export function ratio(value: Figure): string {
  return value && Number.isFinite(value) ? `${value.toFixed(value < 100 ? 1 : 0)}×` : none
}

export function megabytes(bytes: Figure): string {
  return bytes ? `${Math.round(bytes / 2 ** 20)} MB` : none
}

/** Prints the head of a Markdown table, and returns a function that prints a row. */
export function table(...headings: string[]): (...cells: string[]) => void {
  const widths = headings.map((heading, column) => Math.max(heading.length, column === 0 ? 28 : 8))
  const row = (...cells: string[]): void => {
    const padded = cells.map((cell, at) => (at === 0 ? cell.padEnd(widths[at]) : cell.padStart(widths[at])))
    console.log(`| ${padded.join(' | ')} |`)
  }
  console.log()
  row(...headings)
  row(...widths.map((width, column) => '-'.repeat(width - 1) + (column === 0 ? '-' : ':')))
  return row
}

/** Says whether a measured ratio reaches its target. A miss makes the run exit with 1. */
export function target(measure: string, value: number, wanted: number): void {
  if (Number.isFinite(value)) verdict(`${measure}: ${ratio(value)} (target ${wanted}×)`, value >= wanted)
}

export function verdict(statement: string, met: boolean): void {
  console.log(`${met ? 'met   ' : 'MISSED'} ${statement}`)
  if (!met) process.exitCode = 1
}
