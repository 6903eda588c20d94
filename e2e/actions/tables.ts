import { seededRandom } from '#core/numeric/random'

/** Rows with two overlapping classes, so that any two models differ in their figures. Other seeds give other rows. */
export function overlappingCsv(rows: number, seed: number): string {
  const random = seededRandom(seed)
  const lines = Array.from({ length: rows }, () => {
    const width = 10 * random()
    const height = 10 * random()
    const grade = Math.floor(5 * random())
    const label = Math.abs(width - 5) + height / 2 + grade / 2 + 8 * random() > 10 ? 'yes' : 'no'
    return [width.toFixed(3), height.toFixed(3), grade, label].join()
  })
  return ['width,height,grade,label', ...lines, ''].join('\n')
}
