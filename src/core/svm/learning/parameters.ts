/*
 * The numbers that gradient descent moves, and the kernel that they stand for. All are logarithms.
 *
 * A "cell" is a prepared column that holds a number, or the 0/1 columns of a category. A cell's weight in a term is the
 * term's common weight times the cell's own deviation. A prior pulls the deviations towards 0, which keeps a small
 * table from being overfitted.
 */
import type { Matrix } from '../../numeric/matrix'
import { meanAndDeviation, sumOf } from '../../numeric/statistics'
import { tabulate } from '../../numeric/arrays'
import {
  type LearntKernel,
  type RadialTerm,
  radialTermNames,
  type TermName,
  termNames
} from '../learnt-kernel'
import type { WeightGradient } from '../simd/learning-batch'

interface Cell {
  start: number
  width: number
  centre: number
  /** The sum of its columns' variances. */
  variance: number
  /** Each term's weight when its parameters are 0. It is 0 where the term does not use the cell. */
  units: Record<TermName, number>
}

/** The parameters are the radial terms' heights, the ridge, and then each term's common weight and deviations. */
const RIDGE = radialTermNames.length
const FIRST_TERM = RIDGE + 1

/** A weight is proportional to exp(power × parameter), so one step moves a radial term's weights twice as far. */
const powers: Record<TermName, number> = { smooth: 2, rough: 2, manhattan: 2, linear: 1, curves: 1 }
/** A deviation w has the penalty strength × ln(1 + w²) / 2, whose pull fades once the rows insist on a large one. */
const PRIOR_STRENGTH = { weakest: 2.5, strongest: 12, timesRootOfRows: 200 }
const priorFactors: Record<TermName, number> = {
  smooth: 1,
  rough: 1,
  manhattan: 1,
  linear: 1 / 3,
  curves: 1 / 3
}
/** The sum over all cells of weight × variance, at the start. */
const startingTotals: Record<TermName, number> = {
  smooth: 0.5,
  rough: 0.25,
  manhattan: 0.5,
  linear: 0.1,
  curves: 0.1
}
const STARTING_HEIGHT = 0.2
const STARTING_RIDGE = 0.3
/** The ridge is at least this share of a typical k(x, x). Single precision cannot invert the matrix much below that. */
const MIN_RIDGE_SHARE = 1e-4
/** The weights of a fitted kernel are rounded to this many digits. */
const DIGITS = 5

/** The prior is stronger on a short table, where the left-out loss itself is easily overfitted. */
function priorStrengthFor(rowCount: number): number {
  const { weakest, strongest, timesRootOfRows } = PRIOR_STRENGTH
  return Math.max(weakest, Math.min(strongest, timesRootOfRows / Math.sqrt(rowCount)))
}

/** Lists the numbers and then the categories, as `Space` does. */
function cellsOf({ rows, columns, values, oneHotBlocks }: Matrix): Cell[] {
  const columnAt = (column: number): Float64Array => tabulate(rows, (row) => values[row * columns + column])
  const isLevel = new Uint8Array(columns)
  const categories = oneHotBlocks.map(({ start, width }): Cell => {
    isLevel.fill(1, start, start + width)
    const variance = sumOf(
      tabulate(width, (level) => meanAndDeviation(columnAt(start + level)).deviation ** 2)
    )
    const unit = variance > 0 ? 1 : 0
    return {
      start,
      width,
      centre: 0,
      variance,
      units: { smooth: unit, rough: unit, manhattan: unit, linear: 0, curves: unit }
    }
  })
  const numberColumns = [...isLevel.keys()].filter((column) => !isLevel[column])
  return [...numberColumns.map((column) => numberCell(column, columnAt(column))), ...categories]
}

function numberCell(start: number, cells: Float64Array): Cell {
  const { mean, deviation } = meanAndDeviation(cells)
  const varies = cells.some((cell) => cell !== cells[0])
  // A 0/1 mark is not standardised, or a rare one would start out as a very large distance.
  const scale = cells.every((cell) => cell === 0 || cell === 1) ? Math.SQRT1_2 : deviation
  const unit = varies ? 1 / scale : 0
  const units = { smooth: unit ** 2, rough: unit ** 2, manhattan: unit, linear: unit ** 2, curves: unit }
  return { start, width: 1, centre: mean, variance: deviation ** 2, units }
}

export class KernelParameters {
  readonly values: Float64Array
  private readonly cells: Cell[]
  private readonly columns: number
  private readonly priorStrength: number

  /** With `smoothOnly`, the other terms are left out. */
  constructor(
    matrix: Matrix,
    private readonly smoothOnly: boolean
  ) {
    this.columns = matrix.columns
    this.priorStrength = priorStrengthFor(matrix.rows)
    this.cells = cellsOf(matrix)
    this.values = new Float64Array(FIRST_TERM + termNames.length * (1 + this.cells.length))
    this.values.fill(Math.log(STARTING_HEIGHT), 0, RIDGE)
    this.values[RIDGE] = Math.log(STARTING_RIDGE)
    const totalVariance = sumOf(this.cells.map(({ variance, units }) => variance * units.smooth)) || 1
    for (const term of termNames)
      this.values[this.commonIndex(term)] = Math.log(startingTotals[term] / totalVariance) / powers[term]
  }

  get ridge(): number {
    return Math.exp(this.values[RIDGE])
  }

  /** Returns the kernel, multiplied by a factor. */
  kernel(factor = 1): LearntKernel {
    const byColumn = (byCell: ArrayLike<number>, cellFactor: number): number[] => {
      const list = new Array<number>(this.columns)
      this.cells.forEach(({ start, width }, cell) =>
        list.fill(cellFactor * byCell[cell], start, start + width)
      )
      return list
    }
    const [smooth, rough, manhattan] = radialTermNames.map((term, at) => ({
      height: factor * this.heights()[at],
      weights: byColumn(this.weights(term), 1)
    }))
    return {
      kind: 'learnt',
      smooth,
      rough,
      manhattan,
      linear: byColumn(this.weights('linear'), factor),
      curves: byColumn(this.weights('curves'), factor),
      centre: byColumn(
        this.cells.map(({ centre }) => centre),
        1
      )
    }
  }

  /** Returns the kernel divided by twice the ridge. Under the squared loss, C = 1 then stands for that ridge. */
  fittedKernel(): LearntKernel {
    const { smooth, rough, manhattan, linear, curves, centre } = this.kernel(0.5 / this.ridge)
    const round = (value: number): number => Number(value.toPrecision(DIGITS))
    const roundTerm = ({ height, weights }: RadialTerm): RadialTerm => ({
      height: round(height),
      weights: weights.map(round)
    })
    return {
      kind: 'learnt',
      smooth: roundTerm(smooth),
      rough: roundTerm(rough),
      manhattan: roundTerm(manhattan),
      linear: linear.map(round),
      curves: curves.map(round),
      centre
    }
  }

  /**
   * Turns the loss's gradient in the weights into one in the parameters, and adds the prior's.
   *
   * @param priorShare The batch's share of all the rows, so that the prior counts once in a pass over them.
   */
  gradientFrom(byWeight: WeightGradient, priorShare: number): Float64Array {
    const gradient = new Float64Array(this.values.length)
    gradient.set(byWeight.logHeights)
    gradient[RIDGE] = byWeight.logRidge
    for (const term of termNames) {
      const common = this.commonIndex(term)
      this.weights(term).forEach((weight, cell) => {
        const slope = powers[term] * weight * byWeight[term][cell]
        const deviation = this.values[common + 1 + cell]
        gradient[common] += slope
        gradient[common + 1 + cell] =
          slope + (priorShare * this.priorStrength * priorFactors[term] * deviation) / (1 + deviation ** 2)
      })
    }
    return gradient
  }

  /** Raises the ridge if it has become too small for the kernel's values. */
  limitRidge(): void {
    const linear = this.weights('linear')
    const curves = this.weights('curves')
    const additive = this.cells.map(
      ({ variance }, cell) => linear[cell] * variance + curves[cell] * Math.sqrt(variance)
    )
    const typicalValue = sumOf(this.heights()) + sumOf(additive)
    this.values[RIDGE] = Math.max(this.values[RIDGE], Math.log(MIN_RIDGE_SHARE * typicalValue))
  }

  doubleRidge(): void {
    this.values[RIDGE] += Math.LN2
  }

  private uses(term: TermName): boolean {
    return term === 'smooth' || !this.smoothOnly
  }

  private heights(): number[] {
    return radialTermNames.map((term, at) => (this.uses(term) ? Math.exp(this.values[at]) : 0))
  }

  private commonIndex(term: TermName): number {
    return FIRST_TERM + termNames.indexOf(term) * (1 + this.cells.length)
  }

  private weights(term: TermName): Float64Array {
    const { values, cells } = this
    if (!this.uses(term)) return new Float64Array(cells.length)
    const common = this.commonIndex(term)
    return tabulate(
      cells.length,
      (cell) =>
        cells[cell].units[term] * Math.exp(powers[term] * (values[common] + values[common + 1 + cell]))
    )
  }
}
