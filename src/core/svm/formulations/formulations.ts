// Converts each kind of SVM to the quadratic program of program.ts, one program for each machine.
import { MarginError } from '../../errors'
import { valuesAt } from '../../numeric/arrays'
import { sumOf } from '../../numeric/statistics'
import { allRows } from '../../table/table'
import type { Cost, Formulation, Loss } from '../engine'
import type { NuConstraint, MachineRows, Program } from './program'

/** One machine that is to be fitted. Its rows are listed on demand, since there can be thousands of machines. */
export interface MachinePlan {
  size: number
  listRows(): MachineRows
}

type RowTerms = Omit<Program, 'epsilon' | 'loss' | 'nu' | 'hard'>
type ClassFormulation = Extract<Formulation, { labels: Int32Array }>

/** Converts one formulation to the solvers' quadratic program. */
interface Adapter<OneFormulation> {
  /** Lists the machines, in the order of `Svm.machines`. */
  machines(formulation: OneFormulation): MachinePlan[]
  /** Fills in one machine's targets and bounds, which start at 0, and returns the rest of its program. `bound` is C. */
  fill(
    formulation: OneFormulation,
    terms: RowTerms,
    bound: number
  ): Partial<Pick<Program, 'epsilon' | 'nu' | 'hard'>>
}

const adapters: { [Kind in Formulation['kind']]: Adapter<Formulation & { kind: Kind }> } = {
  'c-classification': {
    machines: planClassPairs,
    fill(formulation, terms, bound) {
      fillClasses(formulation, terms, bound)
      return { hard: bound === Infinity }
    }
  },
  'nu-classification': {
    machines: planClassPairs,
    fill(formulation, terms) {
      fillClasses(formulation, terms, 1)
      const positive = sumOf(terms.upper)
      const negative = -sumOf(terms.lower)
      const mass = formulation.nu * (positive + negative)
      if (mass > 2 * Math.min(positive, negative) * (1 + 1e-12)) throw nuTooLargeError(formulation)
      return { nu: { finds: 'margin', mass, cost: 1 } }
    }
  },
  'epsilon-regression': {
    machines: (formulation) => planOneMachine(formulation, formulation.targets.length),
    fill(formulation, terms, bound) {
      fillRegression(formulation, terms, bound)
      return { epsilon: formulation.epsilon }
    }
  },
  'nu-regression': {
    machines: (formulation) => planOneMachine(formulation, formulation.targets.length),
    fill(formulation, terms, bound) {
      fillRegression(formulation, terms, bound)
      return { nu: { finds: 'tube', mass: formulation.nu * sumOf(terms.upper), cost: bound } }
    }
  },
  'one-class': {
    machines: (formulation) => planOneMachine(formulation, formulation.rows),
    fill({ nu, rowWeights }, { rows, targets, lower }): { nu: NuConstraint } {
      targets.fill(-1)
      for (let at = 0; at < rows.length; at++) lower[at] = -(rowWeights?.[rows[at]] ?? 1)
      return { nu: { finds: 'frontier', mass: -nu * sumOf(lower), cost: 1 } }
    }
  }
}

const adapterFor = ({ kind }: Formulation): Adapter<Formulation> => adapters[kind]

export function planMachines(formulation: Formulation): MachinePlan[] {
  return adapterFor(formulation).machines(formulation)
}

export const costAsNumber = (cost: Cost): number => (cost === 'hard' ? Infinity : cost)

/** Returns the loss of a fit that is not on a basis. ν and a hard margin have no squared form. */
export function exactLoss({ loss, cost }: { loss?: Loss; cost: Cost }, usesNu: boolean): Loss {
  return loss === 'squared' && cost !== 'hard' && !usesNu ? 'squared' : 'hinge'
}

/** Builds the quadratic program of one machine. */
export function buildProgram(
  formulation: Formulation,
  { rows, pair }: MachineRows,
  cost: Cost,
  requestedLoss?: Loss
): Program {
  const targets = new Float64Array(rows.length)
  const lower = new Float64Array(rows.length)
  const upper = new Float64Array(rows.length)
  const terms = { rows, pair, targets, lower, upper }
  const rest = adapterFor(formulation).fill(formulation, terms, costAsNumber(cost))
  const loss = exactLoss({ loss: requestedLoss, cost }, 'nu' in formulation)
  return { ...terms, epsilon: 0, loss, nu: null, hard: false, ...rest }
}

function planOneMachine({ rowWeights }: Formulation, count: number): MachinePlan[] {
  const rows = allRows(count).filter((row) => rowWeights?.[row] !== 0)
  return [{ size: rows.length, listRows: () => ({ rows, pair: null }) }]
}

/** Plans one machine for each pair of classes (one-versus-one). */
function planClassPairs({ labels, classWeights, rowWeights }: ClassFormulation): MachinePlan[] {
  const members = classWeights.map((): number[] => [])
  for (let row = 0; row < labels.length; row++) if (rowWeights?.[row] !== 0) members[labels[row]].push(row)
  return members.flatMap((negatives, negative) =>
    members.slice(negative + 1).map((positives, offset) => ({
      size: negatives.length + positives.length,
      listRows: (): MachineRows => ({
        rows: mergeAscending(negatives, positives),
        pair: [negative, negative + 1 + offset]
      })
    }))
  )
}

/** Gives a positive row the target 1 and 0 ≤ β ≤ Cᵢ, and a negative row the target −1 and −Cᵢ ≤ β ≤ 0. */
function fillClasses(
  { labels, classWeights, rowWeights }: ClassFormulation,
  { rows, pair, targets, lower, upper }: RowTerms,
  bound: number
): void {
  const positive = pair?.[1]
  for (let at = 0; at < rows.length; at++) {
    const label = labels[rows[at]]
    const rowCost = bound * classWeights[label] * (rowWeights?.[rows[at]] ?? 1)
    targets[at] = label === positive ? 1 : -1
    if (label === positive) upper[at] = rowCost
    else lower[at] = -rowCost
  }
}

/** Gives each row its target, and −Cᵢ ≤ β ≤ Cᵢ. */
function fillRegression(
  formulation: Extract<Formulation, { targets: Float64Array }>,
  { rows, targets, lower, upper }: RowTerms,
  bound: number
): void {
  for (let at = 0; at < rows.length; at++) {
    targets[at] = formulation.targets[rows[at]]
    upper[at] = bound * (formulation.rowWeights?.[rows[at]] ?? 1)
    lower[at] = -upper[at]
  }
}

/**
 * Returns the largest feasible ν. Each class of a pair carries half of Σ |βᵢ|, so the pair of the lightest and
 * the heaviest class sets the limit.
 */
export function largestNu({ labels, classWeights, rowWeights }: ClassFormulation): number {
  const masses = classWeights.map(() => 0)
  labels.forEach((label, row) => {
    if (rowWeights?.[row] !== 0) masses[label] += classWeights[label] * (rowWeights?.[row] ?? 1)
  })
  return 2 / (1 + Math.max(...masses) / Math.min(...masses))
}

function nuTooLargeError(formulation: ClassFormulation & { nu: number }): MarginError {
  const largest = largestNu(formulation)
  // The suggestion is rounded down to three significant digits, so that it is still feasible.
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

function mergeAscending(first: number[], second: number[]): Int32Array {
  const rows = new Int32Array(first.length + second.length)
  for (let at = 0, left = 0, right = 0; at < rows.length; at++) {
    const fromFirst = right === second.length || (left < first.length && first[left] < second[right])
    rows[at] = fromFirst ? first[left++] : second[right++]
  }
  return rows
}

/** Returns the formulation for just the listed rows. */
export function restrictFormulation(formulation: Formulation, rows: Int32Array): Formulation {
  const rowWeights = formulation.rowWeights && valuesAt(formulation.rowWeights, rows)
  if ('labels' in formulation)
    return { ...formulation, rowWeights, labels: rows.map((row) => formulation.labels[row]) }
  if ('targets' in formulation)
    return { ...formulation, rowWeights, targets: valuesAt(formulation.targets, rows) }
  return { ...formulation, rowWeights, rows: rows.length }
}
