/** A CSV of seeded noise with two classes. Nothing separates them, so a fit of many rows is slow. */
export function noiseCsv(rows: number, columns: number): string {
  let state = 20240229
  const cell = () => ((state = (state * 48271) % 2147483647) % 10000) / 1000
  const line = (cells: (at: number) => unknown, last: string) =>
    [...Array.from({ length: columns }, (_, at) => cells(at)), last].join()
  const body = Array.from({ length: rows }, (_, row) => line(cell, row % 2 ? 'yes' : 'no'))
  return [line((at) => `x${at + 1}`, 'label'), ...body, ''].join('\n')
}
