// Finds the labels that a model most firmly disputes, from predictions by fits that had not seen those rows.
import type { ClassTestPredictions } from '../tasks/test-predictions'

export interface Dispute {
  row: number
  label: string
  predicted: string
  /** The probability of the row's own label, if the model has probabilities. */
  probability: number | null
}

/** How far the likeliest class leads the row's own. It is positive only if that is another class. */
function leadOverLabel(tested: ClassTestPredictions, at: number): { lead: number; likeliest: number } {
  const { classes, actual, scores, votes, probabilities } = tested
  const byClass = (probabilities ?? votes)?.subarray(at * classes.length, (at + 1) * classes.length)
  if (!byClass) {
    const score = scores?.[at] ?? 0
    return { lead: actual[at] === 1 ? -score : score, likeliest: 1 - actual[at] }
  }
  const highest = Math.max(...byClass)
  return { lead: highest - byClass[actual[at]], likeliest: byClass.indexOf(highest) }
}

/** Lists every disputed label of some test sets, the most firmly disputed first. */
export function disputedLabels(testSets: ClassTestPredictions[]): Dispute[] {
  const disputes = testSets.flatMap((tested) => {
    const { rows, classes, actual, probabilities } = tested
    return Array.from(rows, (row, at) => {
      const { lead, likeliest } = leadOverLabel(tested, at)
      const probability = probabilities?.[at * classes.length + actual[at]] ?? null
      return {
        lead,
        dispute: { row, label: classes[actual[at]], predicted: classes[likeliest], probability }
      }
    })
  })
  return disputes
    .filter(({ lead }) => lead > 0)
    .sort((a, b) => b.lead - a.lead)
    .map(({ dispute }) => dispute)
}
