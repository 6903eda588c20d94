import { MarginError } from '../../errors'
import { allRows } from '../../table/table'
import type { Cost, Formulation, Loss } from '../engine'
import type { NuConstraint, Part, Program } from './program'

/** A machine's rows are listed on demand. */
interface MachinePlan {
  size: number
  part(): Part
}

type Terms = Omit<Program, 'epsilon' | 'loss' | 'nu' | 'hard'>
type Classes = Extract<Formulation, { labels: Int32Array }>

/** States one formulation as the solvers' quadratic program. */
interface Adapter<Own> {
  /** In the order of `Svm.machines`. */
  machines(formulation: Own): MachinePlan[]
  /** Fills in one machine's targets and bounds, which start at 0, and gives the rest of its program. */
  fill(formulation: Own, terms: Terms, bound: number): Partial<Pick<Program, 'epsilon' | 'nu' | 'hard'>>
}

const adapters: { [Kind in Formulation['kind']]: Adapter<Formulation & { kind: Kind }> } = {
  'c-classification': {
    machines: pairsOf,
    fill(formulation, terms, bound) {
      fillClasses(formulation, terms, bound)
      return { hard: bound === Infinity }
    }
  },
  'nu-classification': {
    machines: pairsOf,
    fill(formulation, terms) {
      fillClasses(formulation, terms, 1)
      const positive = sum(terms.upper)
      const negative = -sum(terms.lower)
      const mass = formulation.nu * (positive + negative)
      if (mass > 2 * Math.min(positive, negative) * (1 + 1e-12)) throw nuTooLarge(formulation)
      return { nu: { finds: 'margin', mass, cost: 1 } }
    }
  },
  'epsilon-regression': {
    machines: (formulation) => oneMachine(formulation, formulation.targets.length),
    fill(formulation, terms, bound) {
      fillNumbers(formulation, terms, bound)
      return { epsilon: formulation.epsilon }
    }
  },
  'nu-regression': {
    machines: (formulation) => oneMachine(formulation, formulation.targets.length),
    fill(formulation, terms, bound) {
      fillNumbers(formulation, terms, bound)
      return { nu: { finds: 'tube', mass: formulation.nu * sum(terms.upper), cost: bound } }
    }
  },
  'one-class': {
    machines: (formulation) => oneMachine(formulation, formulation.rows),
    fill({ nu, rowWeights }, { rows, targets, lower }): { nu: NuConstraint } {
      targets.fill(-1)
      for (let at = 0; at < rows.length; at++) lower[at] = -(rowWeights?.[rows[at]] ?? 1)
      return { nu: { finds: 'frontier', mass: -nu * sum(lower), cost: 1 } }
    }
  }
}

const adapterFor = ({ kind }: Formulation): Adapter<Formulation> => adapters[kind]

export function machinesOf(formulation: Formulation): MachinePlan[] {
  return adapterFor(formulation).machines(formulation)
}

export const boundOf = (cost: Cost): number => (cost === 'hard' ? Infinity : cost)

/** The loss of an exact fit. ν and a hard margin have no squared form. */
export function exactLoss({ loss, cost }: { loss?: Loss; cost: Cost }, byNu: boolean): Loss {
  return loss === 'squared' && cost !== 'hard' && !byNu ? 'squared' : 'hinge'
}

export function programOf(
  formulation: Formulation,
  { rows, pair }: Part,
  cost: Cost,
  wanted?: Loss
): Program {
  const [targets, lower, upper] = [0, 0, 0].map(() => new Float64Array(rows.length))
  const terms = { rows, pair, targets, lower, upper }
  const rest = adapterFor(formulation).fill(formulation, terms, boundOf(cost))
  const loss = exactLoss({ loss: wanted, cost }, 'nu' in formulation)
  return { ...terms, epsilon: 0, loss, nu: null, hard: false, ...rest }
}

const sum = (values: Float64Array): number => values.reduce((total, value) => total + value, 0)

function oneMachine({ rowWeights }: Formulation, count: number): MachinePlan[] {
  const rows = allRows(count).filter((row) => rowWeights?.[row] !== 0)
  return [{ size: rows.length, part: () => ({ rows, pair: null }) }]
}

function pairsOf({ labels, classWeights, rowWeights }: Classes): MachinePlan[] {
  const members = classWeights.map((): number[] => [])
  for (let row = 0; row < labels.length; row++) if (rowWeights?.[row] !== 0) members[labels[row]].push(row)
  return members.flatMap((negatives, negative) =>
    members.slice(negative + 1).map((positives, offset) => ({
      size: negatives.length + positives.length,
      part: (): Part => ({ rows: merge(negatives, positives), pair: [negative, negative + 1 + offset] })
    }))
  )
}

function fillClasses(
  { labels, classWeights, rowWeights }: Classes,
  { rows, pair, targets, lower, upper }: Terms,
  bound: number
): void {
  const positive = pair?.[1]
  for (let at = 0; at < rows.length; at++) {
    const label = labels[rows[at]]
    const own = bound * classWeights[label] * (rowWeights?.[rows[at]] ?? 1)
    targets[at] = label === positive ? 1 : -1
    if (label === positive) upper[at] = own
    else lower[at] = -own
  }
}

function fillNumbers(
  formulation: Extract<Formulation, { targets: Float64Array }>,
  { rows, targets, lower, upper }: Terms,
  bound: number
): void {
  for (let at = 0; at < rows.length; at++) {
    targets[at] = formulation.targets[rows[at]]
    upper[at] = bound * (formulation.rowWeights?.[rows[at]] ?? 1)
    lower[at] = -upper[at]
  }
}

/** Each class of a pair carries half of Σ |βᵢ|, so the lightest class beside the heaviest sets the limit. */
export function largestNu({ labels, classWeights, rowWeights }: Classes): number {
  const masses = classWeights.map(() => 0)
  labels.forEach((label, row) => {
    if (rowWeights?.[row] !== 0) masses[label] += classWeights[label] * (rowWeights?.[row] ?? 1)
  })
  return 2 / (1 + Math.max(...masses) / Math.min(...masses))
}

function nuTooLarge(formulation: Classes & { nu: number }): MarginError {
  const largest = largestNu(formulation)
  const step = 10 ** (Math.floor(Math.log10(largest)) - 2)
  const nu = Number((Math.floor(largest / step + 1e-10) * step).toPrecision(3))
  return new MarginError(
    'nu-too-large',
    `ν = ${formulation.nu} is more than twice the smaller class’s share, so no model can meet it. The largest ν that works on these rows is ${nu}.`,
    {
      remedies: [
        { label: `Use ν = ${nu}`, change: { nu } },
        { label: 'Balance the classes', change: { classWeights: 'balanced' } }
      ]
    }
  )
}

function merge(first: number[], second: number[]): Int32Array {
  const rows = new Int32Array(first.length + second.length)
  for (let at = 0, left = 0, right = 0; at < rows.length; at++) {
    const fromFirst = right === second.length || (left < first.length && first[left] < second[right])
    rows[at] = fromFirst ? first[left++] : second[right++]
  }
  return rows
}
