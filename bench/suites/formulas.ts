// Computes many long formulas on a generated table, beside NumPy.
import { withFormulas } from '#core/formulas/compute'
import { tabulate } from '#core/numeric/arrays'
import { seededRandom } from '#core/numeric/random'
import { sumOf } from '#core/numeric/statistics'
import { formatCount } from '#core/phrases'
import type { NumberColumn } from '#core/table/table'
import { type Bench, medianSeconds } from '../support/bench'
import { runPeer } from '../support/python'
import { checkTarget, formatRatio, formatSeconds, startTable } from '../support/report'

const ROWS = 200_000
const FORMULAS = 100
const TERMS = 12
const NAMES = ['a', 'b', 'c', 'd', 'e', 'f']
const MAX_RATIO = 4

/** The peer defines the same functions, so that both compute one text. */
function formulaText(index: number): string {
  const terms = Array.from({ length: TERMS }, (_, term) => {
    const [x, y, z] = [0, 1, 3].map((step) => `[${NAMES[(index + term + step) % NAMES.length]}]`)
    const number = 1.5 + index + term
    const kinds = [
      `${x} * ${y} - ${z} / ${number}`,
      `(${x} + ${number}) / (${y} + ${z})`,
      `IF(${x} > ${y}, ${z}, ${number})`,
      `SQRT(ABS(${x} - ${y}))`,
      `MAX(${x}, ${y}) * ${number}`,
      `LN(${z} + ${number})`
    ]
    return kinds[term % kinds.length]
  })
  return terms.join(' + ')
}

export default async function formulas(bench: Bench): Promise<void> {
  if (!bench.wants('formulas')) return
  const random = seededRandom(1, 'formulas')
  const columns = NAMES.map((name): NumberColumn => ({
    name,
    type: 'number',
    values: tabulate(ROWS, () => 1 + random())
  }))
  const list = Array.from({ length: FORMULAS }, (_, index) => ({
    name: `formula ${index}`,
    text: formulaText(index)
  }))
  const compute = (): NumberColumn =>
    withFormulas({ rowCount: ROWS, columns }, list).columns.at(-1) as NumberColumn
  const seconds = await medianSeconds(compute, 3)
  const numpy = runPeer<{ seconds: number; sum: number }>(bench, 'formulas.py', { columns, formulas: list })
  if (numpy && Math.abs(numpy.sum / sumOf(compute().values) - 1) > 1e-9)
    throw new Error('Margin and NumPy give different values.')

  const ratio = seconds / (numpy?.seconds ?? NaN)
  const printRow = startTable(`${FORMULAS} formulas`, 'Margin', 'NumPy', 'ratio')
  printRow(
    `${formatCount(ROWS)} rows`,
    formatSeconds(seconds),
    formatSeconds(numpy?.seconds),
    formatRatio(ratio)
  )
  if (numpy) checkTarget(`At most ${MAX_RATIO} times NumPy’s time`, ratio <= MAX_RATIO)
}
