// Arranges an explanation as sums that a reader can check.
import type { Explanation } from '#core/explain/explain'
import { sumOf } from '#core/numeric/statistics'
import { counted } from '#core/phrases'
import { byTask } from '#core/tasks/by-task'

export interface Term {
  label: string
  value: number
}

export interface Sum {
  terms: Term[]
  constant: Term
  total: Term
}

export interface SignColours {
  negative: string
  positive: string
}

/** The task-specific labels for the sum over the support vectors. */
interface SumWording {
  total: string
  /** Labels for the direction in which a negative term, and a positive term, moves the score. */
  negative: string
  positive: string
  /** The symbol for a support vector's weight. */
  weight: string
  /** The formula of one term. */
  formula: string
}

export function sumWording(explanation: Explanation): SumWording {
  return byTask(explanation, {
    classify: ({ sides }) => ({
      total: 'Score',
      negative: `Towards ${sides?.[0]}`,
      positive: `Towards ${sides?.[1]}`,
      weight: 'λ y',
      formula: 'λᵢ yᵢ k(xᵢ, x)'
    }),
    outliers: () => ({
      total: 'Score',
      negative: 'Towards usual',
      positive: 'Towards unusual',
      weight: '−λ',
      formula: '−λᵢ k(xᵢ, x)'
    }),
    regress: ({ scoreName }) => ({
      total: `Predicted ${scoreName}`,
      negative: 'Downwards',
      positive: 'Upwards',
      weight: 'λ − λ*',
      formula: `(λᵢ − λᵢ*) k(xᵢ, x), in the units of ${scoreName}`
    })
  })
}

/**
 * Splits the score into the listed positive contributions, the listed negative contributions, the remaining support
 * vectors and the bias.
 */
export function supportVectorSum(explanation: Explanation): Sum {
  const { contributions, remainder, bias, score } = explanation
  const wording = sumWording(explanation)
  const terms: Term[] = []

  function addGroup(direction: string, pulls: number[]): void {
    if (pulls.length === 0) return
    const which = pulls.length > 1 ? `top ${pulls.length}` : 'only one'
    terms.push({ label: `${direction}: the ${which}`, value: sumOf(pulls) })
  }

  const pulls = contributions.map(({ term }) => term)
  addGroup(
    wording.positive,
    pulls.filter((pull) => pull > 0)
  )
  addGroup(
    wording.negative,
    pulls.filter((pull) => pull < 0)
  )
  if (remainder.vectors > 0)
    terms.push({ label: counted(remainder.vectors, 'other support vector'), value: remainder.sum })
  return {
    terms,
    constant: { label: 'θ₀ · the constant', value: bias },
    total: { label: wording.total, value: score }
  }
}
