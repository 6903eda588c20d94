// From the prepared columns to the machines' scores.
import { type Block, blocksOf } from '#core/features/preparation'
import { UNSEEN } from '#core/features/source-column'
import { matrixRow } from '#core/numeric/matrix'
import type { Predictor } from '#core/pipeline/model'
import { isRadial, type Kernel } from '#core/svm/kernel'
import type { Machine } from '#core/svm/svm'
import type { Ramp } from '#core/tasks/fitted-target'
import { vectorGroups } from '../layout'
import type { Dialect, Layer, Named } from './dialect'
import { lookUp, sum } from './expressions'
import { preparedLayers } from './preparation'
/** PostgreSQL fails on an underflow, where others give 0. e⁻²⁰⁰ is as good as 0, and safe to multiply. */
const LEAST_EXPONENT = -200
/** PostgreSQL allows a query 1,664 columns. */
export const MOST_COLUMNS = 1600

/** The layers to compute first, and each machine's score in terms of the last. */
export interface ScoreLayers {
  layers: Layer[]
  scores: string[]
  /** For a model with ranges: the sum of the ramps that are on prepared columns. */
  ramps?: string
}

type NonlinearKernel = Exclude<Kernel, { kind: 'linear' }>

const prepared = (index: number): string => `prepared.x${index}`

function linearScore(sql: Dialect, blocks: Block[], { weights, bias }: Machine): string {
  if (!weights) return sql.number(bias)
  const terms = blocks.map(({ start, width, oneHot }, index) => {
    const own = Array.from(weights.subarray(start, start + width), sql.number)
    return oneHot ? lookUp(prepared(index), [...own.entries()], 0) : `${own[0]} * ${prepared(index)}`
  })
  return sum([sql.number(bias), ...terms])
}

export function rampInSql(sql: Dialect, { from, to, weight }: Ramp, value: string): string {
  const line = `(${value} - ${sql.number(from)}) / ${sql.number(to - from)}`
  return `${sql.number(weight)} * ${sql.greatest}(${sql.number(0)}, ${sql.least}(${sql.number(1)}, ${line}))`
}

function columnRamps(sql: Dialect, blocks: Block[], { range }: Predictor): string | undefined {
  const terms = (range?.ramps ?? []).flatMap(({ column, ...ramp }) => {
    if (column === null) return []
    const index = blocks.findLastIndex(({ start }) => start <= column)
    const { oneHot, start } = blocks[index]
    return rampInSql(
      sql,
      { ...ramp, column },
      oneHot ? lookUp(prepared(index), [[column - start, 1]], 0) : prepared(index)
    )
  })
  return terms.length > 0 ? sum(terms) : undefined
}

function kernelValue(sql: Dialect, blocks: Block[], kernel: NonlinearKernel): string {
  const terms = blocks.map(({ oneHot }, index) => {
    const x = prepared(index)
    const z = sql.vectorCell(index)
    if (!isRadial(kernel.kind)) return oneHot ? lookUp(x, [[z, 1]], 0) : `${x} * ${z}`
    // Two levels differ in two of the 0/1 columns, and an unseen level in one.
    return oneHot
      ? `CASE ${x} WHEN ${z} THEN 0 WHEN ${UNSEEN} THEN 1 ELSE 2 END`
      : `(${x} - ${z}) * (${x} - ${z})`
  })
  if (kernel.kind === 'rbf' || kernel.kind === 'laplace') {
    const distance = kernel.kind === 'rbf' ? sum(terms) : `sqrt(${sum(terms)})`
    return `exp(${sql.greatest}(${sql.number(LEAST_EXPONENT)}, ${sql.number(-kernel.gamma)} * ${distance}))`
  }
  const inner = `${sql.number(kernel.gamma)} * ${sum(terms)} + ${sql.number(kernel.coef0)}`
  return kernel.kind === 'polynomial' ? `power(${inner}, ${kernel.degree})` : `tanh(${inner})`
}

function kernelScores(sql: Dialect, predictor: Predictor, kernel: NonlinearKernel): ScoreLayers {
  const blocks = predictor.preparation.features.flatMap(blocksOf)
  const { vectors, machines } = predictor.svm
  const groups = vectorGroups(predictor)
  const valuesOf = (row: Float64Array): number[] =>
    blocks.map(({ start, oneHot }) => (oneHot ? row.indexOf(1, start) - start : row[start]))
  const carried = [...groups.map((_, rival) => `a${rival}`), ...(groups.length > 1 ? ['side'] : [])]
  // A layer sees only the one before it. So the ramps are worked out beside the first vector, which a last cell marks.
  const ramps = columnRamps(sql, blocks, predictor)
  const rows = groups.flatMap((group, side) =>
    group.map(({ vector, coefficients }, place) => [
      ...valuesOf(matrixRow(vectors, vector)),
      ...coefficients,
      ...(groups.length > 1 ? [side] : []),
      ...(ramps ? [Number(place === 0)] : [])
    ])
  )
  const columns = carried.map((name, index): Named => [name, sql.vectorCell(blocks.length + index)])
  if (ramps)
    columns.push(['r', lookUp(sql.vectorCell(blocks.length + carried.length), [[1, ramps]], sql.number(0))])
  const scores = machines.map(({ pair, bias }) => {
    const total = sql.sumOverVectors((column) => {
      if (!pair || groups.length === 1) return `${column('k')} * ${column('a0')}`
      const arms = pair.map((side, place): [number, string] => [side, column(`a${pair[1 - place]}`)])
      return `${column('k')} * ${lookUp(column('side'), arms, 0)}`
    })
    return `${sql.number(bias)} + ${total}`
  })
  const kernels = sql.forEachVector(rows, [['k', kernelValue(sql, blocks, kernel)], ...columns])
  return { layers: [kernels], scores, ramps: ramps && sql.sumOverVectors((column) => column('r')) }
}

export function machineScores(sql: Dialect, predictor: Predictor): ScoreLayers {
  const blocks = predictor.preparation.features.flatMap(blocksOf)
  const { kernel, vectors, machines } = predictor.svm
  const { layers, scores, ramps } =
    kernel.kind === 'linear' || vectors.rows === 0
      ? {
          layers: [],
          scores: machines.map((machine) => linearScore(sql, blocks, machine)),
          ramps: columnRamps(sql, blocks, predictor)
        }
      : kernelScores(sql, predictor, kernel)
  const before = [...preparedLayers(sql, predictor.preparation), ...layers]
  // With more linear machines than a query has columns, each is written out where it is used.
  if (scores.length > MOST_COLUMNS) return { layers: before, scores }
  const columns = scores.map((score, index): Named => [`s${index}`, score])
  return {
    layers: [...before, { alias: 'machines', columns: ramps ? [...columns, ['r', ramps]] : columns }],
    ramps: ramps && 'machines.r',
    scores: scores.map((_, index) => `machines.s${index}`)
  }
}
