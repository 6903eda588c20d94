// The decision among three or more classes, with one machine for each pair of classes.
//
// Every other decision is built from a `RuleExpression`, but this one is written as code. 150 classes have 11,175
// machines, so an expression would have tens of thousands of nodes. Scoring needs one tight loop instead, and ONNX a
// few matrix operators. The exports repeat the logic in files/export/sql/one-vs-one.ts and
// files/export/onnx/one-vs-one.ts.
import { classPairs, LOG_ODDS_LIMIT, type Sigmoid } from './fitted-target'
import type { ClassPredictions } from './predictions'

/**
 * Without calibration, the class with the most votes wins. With it, the machines' odds are coupled into probabilities,
 * and the class with the largest weight × probability wins. A tie goes to the first class.
 */
export interface OneVsOneDecision {
  form: 'oneVsOne'
  classes: string[]
  /** There is one sigmoid for each machine, in the order of `classPairs`. */
  calibration: Sigmoid[] | null
  labelWeights?: number[]
}

/** A class's votes are its wins plus atan(its summed score) / 4. That fraction is under ½, so it only breaks ties. */
export const TIE_BREAK_DIVISOR = 4

export function tieBreak(summedScore: number): number {
  return Math.atan(summedScore) / TIE_BREAK_DIVISOR
}

export function applyOneVsOne(decision: OneVsOneDecision, scores: Float64Array): ClassPredictions {
  const { classes, calibration, labelWeights } = decision
  const classCount = classes.length
  const pairs = Int32Array.from(calibration ? classPairs(classCount).flat() : [])
  const machineCount = (classCount * (classCount - 1)) / 2
  const rowCount = scores.length / machineCount
  const labels = new Int32Array(rowCount)
  const votes = new Float64Array(rowCount * classCount)
  const probabilities = calibration && new Float64Array(rowCount * classCount)
  const summedScores = new Float64Array(classCount)
  for (let row = 0; row < rowCount; row++) {
    const rowScores = scores.subarray(row * machineCount, (row + 1) * machineCount)
    const rowVotes = votes.subarray(row * classCount, (row + 1) * classCount)
    countVotes(rowScores, rowVotes, summedScores)
    if (calibration && probabilities) {
      const rowProbabilities = probabilities.subarray(row * classCount, (row + 1) * classCount)
      coupleProbabilities(pairs, calibration, rowScores, rowProbabilities)
      labels[row] = weightedArgmax(rowProbabilities, labelWeights)
    } else {
      labels[row] = weightedArgmax(rowVotes, labelWeights)
    }
  }
  return { task: 'classify', classes, labels, scores: null, votes, probabilities }
}

/** Finds the first index with the largest weight × value. */
export function weightedArgmax(values: Float64Array, weights?: number[]): number {
  let best = 0
  for (let label = 1; label < values.length; label++)
    if (values[label] * (weights?.[label] ?? 1) > values[best] * (weights?.[best] ?? 1)) best = label
  return best
}

/** Writes one row's votes into `votes`, which starts as zeros. `summedScores` is scratch space. */
function countVotes(scores: Float64Array, votes: Float64Array, summedScores: Float64Array): void {
  summedScores.fill(0)
  // The machines come in the order of `classPairs`. There can be thousands, so the loop has no branch on a score.
  let machine = 0
  for (let negative = 0; negative < votes.length; negative++) {
    let wins = votes[negative]
    let sum = summedScores[negative]
    for (let positive = negative + 1; positive < votes.length; positive++) {
      const score = scores[machine++]
      const positiveWins = +(score > 0)
      votes[positive] += positiveWins
      summedScores[positive] += score
      wins += 1 - positiveWins
      sum -= score
    }
    votes[negative] = wins
    summedScores[negative] = sum
  }
  for (let label = 0; label < votes.length; label++) votes[label] += tieBreak(summedScores[label])
}

/**
 * Writes one row's probabilities into `probabilities`, which starts as zeros, by pairwise coupling (Price, Knerr,
 * Personnaz and Dreyfus, 1995). Each machine estimates the odds pⱼ/pᵢ, and 1/pᵢ = 1 + Σⱼ pⱼ/pᵢ. The results are then
 * scaled to add up to 1. This method needs no iteration, so the exports can compute it too.
 */
function coupleProbabilities(
  pairs: Int32Array,
  calibration: Sigmoid[],
  scores: Float64Array,
  probabilities: Float64Array
): void {
  // The array first accumulates the odds against each class.
  for (let machine = 0; machine < scores.length; machine++) {
    const { slope, intercept } = calibration[machine]
    const logOdds = Math.max(-LOG_ODDS_LIMIT, Math.min(LOG_ODDS_LIMIT, slope * scores[machine] + intercept))
    const odds = Math.exp(logOdds)
    probabilities[pairs[2 * machine]] += odds
    probabilities[pairs[2 * machine + 1]] += 1 / odds
  }
  let total = 0
  for (let label = 0; label < probabilities.length; label++) {
    probabilities[label] = 1 / (1 + probabilities[label])
    total += probabilities[label]
  }
  for (let label = 0; label < probabilities.length; label++) probabilities[label] /= total
}
