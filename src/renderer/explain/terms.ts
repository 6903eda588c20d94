// An explanation as sums that a reader can check.
import type { Explanation } from '#core/explain/explain'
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

const totalOf = (terms: { term: number }[]): number => terms.reduce((sum, { term }) => sum + term, 0)

interface Wording {
  total: string
  /** Where a negative and a positive term pull. */
  ways: string[]
  weight: string
  formula: string
}

export function wordingOf(why: Explanation): Wording {
  return byTask(why, {
    classify: ({ sides }) => ({
      total: 'Score',
      ways: sides?.map((side) => `Towards ${side}`) ?? [],
      weight: 'λ y',
      formula: 'λᵢ yᵢ k(xᵢ, x)'
    }),
    outliers: () => ({
      total: 'Score',
      ways: ['Towards usual', 'Towards unusual'],
      weight: '−λ',
      formula: '−λᵢ k(xᵢ, x)'
    }),
    regress: ({ summed }) => ({
      total: `Predicted ${summed}`,
      ways: ['Downwards', 'Upwards'],
      weight: 'λ − λ*',
      formula: `(λᵢ − λᵢ*) k(xᵢ, x), in the units of ${summed}`
    })
  })
}

export function vectorTerms(why: Explanation): Sum {
  const { contributions, remainder } = why
  const ways = [1, -1].flatMap((sign): Term[] => {
    const own = contributions.filter(({ term }) => Math.sign(term) === sign)
    const label = `${wordingOf(why).ways[Number(sign > 0)]}: the ${own.length > 1 ? `top ${own.length}` : 'only one'}`
    return own.length > 0 ? [{ label, value: totalOf(own) }] : []
  })
  const others = { label: counted(remainder.vectors, 'other support vector'), value: remainder.sum }
  return {
    terms: remainder.vectors > 0 ? [...ways, others] : ways,
    constant: { label: 'θ₀ · the constant', value: why.bias },
    total: { label: wordingOf(why).total, value: why.score }
  }
}
