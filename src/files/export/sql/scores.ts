// Builds the SQL that computes the machines' scores from the prepared columns.
import { type Block, blocksOf } from '#core/features/preparation'
import { matrixRow } from '#core/numeric/matrix'
import type { Predictor } from '#core/pipeline/model'
import type { Machine } from '#core/svm/svm'
import type { Ramp } from '#core/tasks/rule-expression'
import { vectorGroups } from '../layout'
import { type Dialect, type Layer, MAX_COLUMNS, type NamedColumn } from './dialect'
import { lookUp, sum } from './expressions'
import { kernelValue, type NonlinearKernel } from './kernel'
import { preparedColumn, preparedLayers } from './preparation'
import { printRamp, type RuleInputs } from './rule-expression'

/** The layers to compute first, and what the decision rule reads from the last of them. */
interface ScoreLayers extends RuleInputs {
  layers: Layer[]
}

export function machineScores(sql: Dialect, predictor: Predictor): ScoreLayers {
  const { kernel, vectors } = predictor.svm
  const inner =
    kernel.kind === 'linear' || vectors.rows === 0
      ? linearScores(sql, predictor)
      : kernelScores(sql, predictor, kernel)
  const layers = [...preparedLayers(sql, predictor.preparation), ...inner.layers]
  // With more linear machines than a query can have columns, each is written out where it is used.
  if (inner.scores.length > MAX_COLUMNS) return { ...inner, layers }

  const columns = inner.scores.map((score, index): NamedColumn => [`s${index}`, score])
  if (inner.columnRamps) columns.push(['r', inner.columnRamps])
  return {
    layers: [...layers, { alias: 'machines', columns }],
    scores: inner.scores.map((_, index) => `machines.s${index}`),
    columnRamps: inner.columnRamps && 'machines.r'
  }
}

function linearScores(sql: Dialect, { preparation, svm, range }: Predictor): ScoreLayers {
  const blocks = preparation.features.flatMap(blocksOf)
  return {
    layers: [],
    scores: svm.machines.map((machine) => linearScore(sql, blocks, machine)),
    columnRamps: sumOfColumnRamps(sql, blocks, range?.ramps ?? [])
  }
}

function linearScore(sql: Dialect, blocks: Block[], { weights, bias }: Machine): string {
  if (!weights) return sql.number(bias)
  const terms = blocks.map(({ start, width, oneHot }, index) => {
    const blockWeights = Array.from(weights.subarray(start, start + width), sql.number)
    const x = preparedColumn(index)
    return oneHot ? lookUp(x, [...blockWeights.entries()], 0) : `${blockWeights[0]} * ${x}`
  })
  return sum([sql.number(bias), ...terms])
}

/** Sums the ramps of a prediction interval that read prepared columns. Returns null if there are none. */
function sumOfColumnRamps(sql: Dialect, blocks: Block[], ramps: Ramp[]): string | null {
  const terms: string[] = []
  for (const ramp of ramps) {
    const { column } = ramp
    if (column === null) continue
    const index = blocks.findLastIndex(({ start }) => start <= column)
    const { oneHot, start } = blocks[index]
    const input = oneHot ? lookUp(preparedColumn(index), [[column - start, 1]], 0) : preparedColumn(index)
    terms.push(printRamp(sql, ramp, input))
  }
  return terms.length > 0 ? sum(terms) : null
}

/**
 * Cross joins the row with a table of the support vectors, and sums over them. A vector's cells are, in this order:
 * - one for each block of prepared columns;
 * - its coefficients `a0`, `a1` …, as `vectorGroups` arranges them;
 * - with more than two classes, its class, `side`;
 * - with ramps on prepared columns, a flag that is 1 for the first vector only. A layer sees only the one before it,
 *   so the ramps' sum `r` is computed for that vector alone, and reaches the next layer as a sum over all vectors.
 */
function kernelScores(sql: Dialect, predictor: Predictor, kernel: NonlinearKernel): ScoreLayers {
  const { preparation, svm, range } = predictor
  const blocks = preparation.features.flatMap(blocksOf)
  const groups = vectorGroups(predictor)
  const hasManyClasses = groups.length > 1
  const columnRamps = sumOfColumnRamps(sql, blocks, range?.ramps ?? [])

  const vectorRows = groups.flatMap((group, label) =>
    group.map(({ vector, coefficients }, position) => {
      const cells = [...cellsByBlock(blocks, matrixRow(svm.vectors, vector)), ...coefficients]
      if (hasManyClasses) cells.push(label)
      if (columnRamps) cells.push(position === 0 ? 1 : 0)
      return cells
    })
  )

  const forwardedColumns = groups.map((_, opponent) => `a${opponent}`)
  if (hasManyClasses) forwardedColumns.push('side')
  const columns: NamedColumn[] = [['k', kernelValue(sql, blocks, kernel)]]
  for (const [index, name] of forwardedColumns.entries())
    columns.push([name, sql.vectorCell(blocks.length + index)])
  if (columnRamps) {
    const firstVectorFlag = sql.vectorCell(blocks.length + forwardedColumns.length)
    columns.push(['r', lookUp(firstVectorFlag, [[1, columnRamps]], sql.number(0))])
  }

  const scores = svm.machines.map(({ pair, bias }) => {
    const total = sql.sumOverVectors((column) => {
      const coefficient = pair && hasManyClasses ? coefficientInPair(pair, column) : column('a0')
      return `${column('k')} * ${coefficient}`
    })
    return `${sql.number(bias)} + ${total}`
  })
  return {
    layers: [sql.forEachVector(vectorRows, columns)],
    scores,
    columnRamps: columnRamps && sql.sumOverVectors((column) => column('r'))
  }
}

/** Returns one cell for each block of a vector. For a one-hot block, the cell is the offset of its 1. */
function cellsByBlock(blocks: Block[], vector: Float64Array): number[] {
  return blocks.map(({ start, oneHot }) => (oneHot ? vector.indexOf(1, start) - start : vector[start]))
}

/**
 * Picks a vector's coefficient in one machine: the coefficient against the pair's other class, or 0 if its class is not
 * in the pair.
 */
function coefficientInPair([negative, positive]: [number, number], column: (name: string) => string): string {
  const arms: [number, string][] = [
    [negative, column(`a${positive}`)],
    [positive, column(`a${negative}`)]
  ]
  return lookUp(column('side'), arms, 0)
}
