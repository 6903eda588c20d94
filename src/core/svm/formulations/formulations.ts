import { allRows } from '../../table/table'
import type { Cost, Formulation } from '../engine'
import type { Part, Program } from './program'

/** A machine's rows are listed on demand. */
interface MachinePlan {
  size: number
  part(): Part
}

/** States one formulation as the solvers' quadratic program. */
interface Adapter<Own> {
  /** In the order of `Svm.machines`. */
  machines(formulation: Own): MachinePlan[]
  /** Fills in one machine's targets and bounds, which start at 0, and gives its ε. */
  fill(formulation: Own, program: Omit<Program, 'epsilon'>, bound: number): number
}

const adapters: { [Kind in Formulation['kind']]: Adapter<Formulation & { kind: Kind }> } = {
  'c-classification': {
    machines({ labels, classWeights }) {
      const members = classWeights.map((): number[] => [])
      for (let row = 0; row < labels.length; row++) members[labels[row]].push(row)
      return members.flatMap((negatives, negative) =>
        members.slice(negative + 1).map((positives, offset) => ({
          size: negatives.length + positives.length,
          part: (): Part => ({ rows: merge(negatives, positives), pair: [negative, negative + 1 + offset] })
        }))
      )
    },
    fill({ labels, classWeights }, { rows, pair, targets, lower, upper }, bound) {
      const positive = pair?.[1]
      for (let at = 0; at < rows.length; at++) {
        const label = labels[rows[at]]
        targets[at] = label === positive ? 1 : -1
        if (label === positive) upper[at] = bound * classWeights[label]
        else lower[at] = -bound * classWeights[label]
      }
      return 0
    }
  },
  'epsilon-regression': {
    machines: ({ targets: { length } }) => [
      { size: length, part: () => ({ rows: allRows(length), pair: null }) }
    ],
    fill(formulation, { targets, lower, upper }, bound) {
      targets.set(formulation.targets)
      lower.fill(-bound)
      upper.fill(bound)
      return formulation.epsilon
    }
  }
}

const adapterFor = ({ kind }: Formulation): Adapter<Formulation> => adapters[kind]

export function machinesOf(formulation: Formulation): MachinePlan[] {
  return adapterFor(formulation).machines(formulation)
}

export const boundOf = (cost: Cost): number => (cost === 'hard' ? Infinity : cost)

export function programOf(formulation: Formulation, { rows, pair }: Part, cost: Cost): Program {
  const [targets, lower, upper] = [0, 0, 0].map(() => new Float64Array(rows.length))
  const program = { rows, pair, targets, lower, upper, hard: cost === 'hard' }
  return { ...program, epsilon: adapterFor(formulation).fill(formulation, program, boundOf(cost)) }
}

function merge(first: number[], second: number[]): Int32Array {
  const rows = new Int32Array(first.length + second.length)
  for (let at = 0, left = 0, right = 0; at < rows.length; at++) {
    const fromFirst = right === second.length || (left < first.length && first[left] < second[right])
    rows[at] = fromFirst ? first[left++] : second[right++]
  }
  return rows
}
