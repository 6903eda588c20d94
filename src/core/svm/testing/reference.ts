// The mathematics in plain double precision, sharing no code with the solver but the kernel's definition.
import { wholeRow, type Matrix } from '../../numeric/matrix'
import type { Problem } from '../engine'
import { kernelValue } from '../kernel'
import type { Machine, Svm } from '../svm'

function referenceScore(svm: Svm, machine: Machine, row: Float64Array): number {
  return machine.coefficients.reduce(
    (sum, beta, at) => sum + beta * kernelValue(svm.kernel, wholeRow(svm.vectors, machine.vectors[at]), row),
    machine.bias
  )
}

export function referenceScores(svm: Svm, matrix: Matrix): number[] {
  return Array.from({ length: matrix.rows }, (_, row) =>
    svm.machines.map((machine) => referenceScore(svm, machine, wholeRow(matrix, row)))
  ).flat()
}

/** Returns every row's λ yᵢ, or λ − λ*. */
export function multipliers(svm: Svm, rows: number, machine = svm.machines[0]): Float64Array {
  const beta = new Float64Array(rows)
  machine.vectors.forEach((vector, at) => (beta[svm.vectorRows[vector]] = machine.coefficients[at]))
  return beta
}

/**
 * Computes both objectives of a soft-margin machine, and how far it is from feasibility and from the KKT conditions.
 */
export function examine(
  { matrix, formulation, cost, loss: lossName }: Problem,
  svm: Svm,
  machine = svm.machines[0]
) {
  const beta = multipliers(svm, matrix.rows, machine)
  const found = { balance: 0, overshoot: 0, slackness: 0 }
  let dualLinear = 0
  let squaredNorm = 0
  let loss = 0
  // A constraint with the multiplier λ asks for sign × score ≥ threshold, and exceeds that by `surplus`.
  const addConstraint = (lambda: number, bound: number, surplus: number, threshold: number) => {
    dualLinear += lambda * threshold
    if (lossName === 'squared' && bound > 0) {
      const slack = Math.max(0, -surplus)
      dualLinear -= lambda ** 2 / (4 * bound)
      loss += bound * slack ** 2
      found.overshoot = Math.max(found.overshoot, -lambda)
      found.slackness = Math.max(
        found.slackness,
        lambda > 0 ? Math.abs(surplus + lambda / (2 * bound)) : slack
      )
      return
    }
    loss += bound * Math.max(0, -surplus)
    found.overshoot = Math.max(found.overshoot, -lambda, lambda - bound)
    found.slackness = Math.max(found.slackness, lambda > 0 ? surplus : 0, lambda < bound ? -surplus : 0)
  }
  for (let row = 0; row < matrix.rows; row++) {
    if ('labels' in formulation && !machine.pair!.includes(formulation.labels[row])) continue
    const score = referenceScore(svm, machine, wholeRow(matrix, row))
    const bound = (machine.equivalent?.cost ?? Number(cost)) * (formulation.rowWeights?.[row] ?? 1)
    found.balance += beta[row]
    squaredNorm += beta[row] * (score - machine.bias)
    if ('labels' in formulation) {
      const y = formulation.labels[row] === machine.pair![1] ? 1 : -1
      addConstraint(
        y * beta[row],
        bound * formulation.classWeights[formulation.labels[row]],
        y * score - 1,
        1
      )
    } else if ('targets' in formulation) {
      const epsilon = 'epsilon' in formulation ? formulation.epsilon : machine.equivalent!.epsilon
      for (const sign of [1, -1]) {
        const threshold = sign * formulation.targets[row] - epsilon
        addConstraint(Math.max(0, sign * beta[row]), bound, sign * score - threshold, threshold)
      }
    } else addConstraint(-beta[row], bound, -score, 1)
  }
  return { ...found, dual: dualLinear - squaredNorm / 2, primal: squaredNorm / 2 + loss }
}

/**
 * The scores of kernel ridge regression with an unpenalised bias, which is the squared loss with ε = 0. Gauss–Jordan
 * elimination solves (K + I / 2C) β + θ₀ = y together with Σβ = 0.
 */
export function ridgeScores({ matrix, kernel, cost }: Problem, targets: Float64Array): number[] {
  const rows = Array.from(targets, (_, row) => wholeRow(matrix, row))
  const ridge = 1 / (2 * Number(cost))
  const equations = rows.map((x, i) => [
    ...rows.map((z, j) => kernelValue(kernel, x, z) + (i === j ? ridge : 0)),
    1,
    targets[i]
  ])
  equations.push([...rows.map(() => 1), 0, 0])
  for (const [at, pivot] of equations.entries()) {
    for (const other of equations) {
      if (other === pivot) continue
      const factor = other[at] / pivot[at]
      pivot.forEach((value, column) => (other[column] -= factor * value))
    }
  }
  return rows.map((_, row) => targets[row] - (ridge * equations[row][rows.length + 1]) / equations[row][row])
}

export function furthestApart(first: ArrayLike<number>, second: ArrayLike<number>): number {
  if (first.length !== second.length) return Infinity
  return Array.from(first).reduce((max, value, at) => Math.max(max, Math.abs(value - second[at])), 0)
}

export const dualOf = (svm: Svm) =>
  svm.machines.reduce((sum, { certificate }) => sum + certificate.dualObjective, 0)
