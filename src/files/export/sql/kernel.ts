// Prints k(x, z), for the prepared row x and a support vector z.
import type { Block } from '#core/features/preparation'
import { UNSEEN } from '#core/features/source-column'
import type { Kernel } from '#core/svm/kernel'
import type { LearntKernel, RadialTerm } from '#core/svm/learnt-kernel'
import type { Dialect } from './dialect'
import { lookUp, sum } from './expressions'
import { preparedColumn } from './preparation'

export type NonlinearKernel = Exclude<Kernel, { kind: 'linear' }>

/** PostgreSQL raises an error on underflow, where other databases give 0. e⁻²⁰⁰ is negligible, and safe to multiply. */
const MIN_EXPONENT = -200

export function kernelValue(sql: Dialect, blocks: Block[], kernel: NonlinearKernel): string {
  if (kernel.kind === 'learnt') return learntKernelValue(sql, blocks, kernel)
  const scaledProduct = (coef0: number): string =>
    `${sql.number(kernel.gamma)} * ${sum(products(sql, blocks))} + ${sql.number(coef0)}`
  switch (kernel.kind) {
    case 'rbf':
      return decay(sql, kernel.gamma, sum(squaredDifferences(sql, blocks)))
    case 'laplace':
      return decay(sql, kernel.gamma, `sqrt(${sum(squaredDifferences(sql, blocks))})`)
    case 'polynomial':
      return `power(${withoutTinyValues(sql, scaledProduct(kernel.coef0))}, ${kernel.degree})`
    case 'sigmoid':
      return sql.tanh(scaledProduct(kernel.coef0))
  }
}

function learntKernelValue(sql: Dialect, blocks: Block[], kernel: LearntKernel): string {
  const { smooth, rough, manhattan, linear, curves, centre } = kernel
  const squares = squaredDifferences(sql, blocks)
  // The differences of 0/1 columns are equal to their squares.
  const distances = blocks.map(({ oneHot }, index) =>
    oneHot ? squares[index] : `abs(${preparedColumn(index)} - ${sql.vectorCell(index)})`
  )
  const weightedSum = (terms: string[], { weights }: RadialTerm): string =>
    sum(blocks.map(({ start }, index) => `${sql.number(weights[start])} * ${terms[index]}`))
  const additiveTerms = blocks.flatMap(({ start, oneHot }, index) => {
    const x = preparedColumn(index)
    const z = sql.vectorCell(index)
    if (oneHot) return lookUp(x, [[z, sql.number(linear[start] + curves[start])]], 0)
    const u = `(${x} + ${sql.number(-centre[start])})`
    const v = `(${z} + ${sql.number(-centre[start])})`
    return [
      `${sql.number(linear[start])} * ${u} * ${v}`,
      `${sql.number(curves[start] / 2)} * (abs${u} + abs${v} - ${distances[index]})`
    ]
  })
  return sum([
    `${sql.number(smooth.height)} * ${decay(sql, 1, weightedSum(squares, smooth))}`,
    `${sql.number(rough.height)} * ${decay(sql, 1, `sqrt(${weightedSum(squares, rough)})`)}`,
    `${sql.number(manhattan.height)} * ${decay(sql, 1, weightedSum(distances, manhattan))}`,
    ...additiveTerms
  ])
}

/** Adding and subtracting 10⁻¹² rounds a value under 10⁻²⁸ to 0, so that its power cannot underflow. */
function withoutTinyValues(sql: Dialect, value: string): string {
  return sql.raisesOutOfRange ? `${value} + ${sql.number(1e-12)} - ${sql.number(1e-12)}` : value
}

function decay(sql: Dialect, gamma: number, distance: string): string {
  return `exp(${sql.greatest}(${sql.number(MIN_EXPONENT)}, ${sql.number(-gamma)} * ${distance}))`
}

/** Prints each block's term of x · z. */
function products(sql: Dialect, blocks: Block[]): string[] {
  return blocks.map(({ oneHot }, index) => {
    const x = preparedColumn(index)
    const z = sql.vectorCell(index)
    return oneHot ? lookUp(x, [[z, 1]], 0) : `${x} * ${z}`
  })
}

/** Prints each block's term of ‖x − z‖². */
function squaredDifferences(sql: Dialect, blocks: Block[]): string[] {
  return blocks.map(({ oneHot }, index) => {
    const x = preparedColumn(index)
    const z = sql.vectorCell(index)
    // Two levels differ in two of the 0/1 columns, and an unseen level differs from any other in one.
    return oneHot
      ? `CASE ${x} WHEN ${z} THEN 0 WHEN ${UNSEEN} THEN 1 ELSE 2 END`
      : `(${x} - ${z}) * (${x} - ${z})`
  })
}
