// What the ONNX and SQL exports share. Neither has loops, so both need a model's parts laid out as tables.
import { MarginError } from '#core/errors'
import { roundingNoiseAt } from '#core/features/departure'
import type { Expression, ValueInput } from '#core/features/expression'
import { blocksOf, type Feature, type Preparation } from '#core/features/preparation'
import { knownLevels, type SourceColumn } from '#core/features/source-column'
import type { Predictor } from '#core/pipeline/model'
import { usualSpellings } from '#core/table/match-levels'
import { parseNumber } from '#core/table/parse-number'
import { classPairs, predictedClasses } from '#core/tasks/fitted-target'

/** A support vector has one coefficient against each class, or only one if the model has a single machine. */
export interface WeightedVector {
  vector: number
  coefficients: number[]
}

/**
 * Groups the support vectors by class, so that each is stored once. A model with one machine has one group. The machine
 * for classes i and j uses coefficient j of each vector in group i, and coefficient i of each vector in group j.
 */
export function vectorGroups({ svm, fittedTarget }: Predictor): WeightedVector[][] {
  const groupCount = svm.machines.length > 1 ? predictedClasses(fittedTarget).length : 1
  const groups = Array.from({ length: groupCount }, () => new Map<number, number[]>())
  for (const { pair, vectors, coefficients } of svm.machines) {
    const [negative, positive] = pair && groupCount > 1 ? pair : [0, 0]
    vectors.forEach((vector, index) => {
      // A coefficient's sign tells its vector's class.
      const isPositive = coefficients[index] > 0
      const group = groups[isPositive ? positive : negative]
      const opponent = isPositive ? negative : positive
      const byOpponent = group.get(vector) ?? Array<number>(groupCount).fill(0)
      byOpponent[opponent] += coefficients[index]
      group.set(vector, byOpponent)
    })
  }
  return groups.map((group) => [...group].map(([vector, coefficients]) => ({ vector, coefficients })))
}

/** A machine from one class's point of view: `sign` × score is positive when it favours that class. */
export interface SignedMachine {
  machine: number
  sign: 1 | -1
}

/** Lists, for each class, the machines in which it takes part. */
export function machinesByClass(classCount: number): SignedMachine[][] {
  const machines = Array.from({ length: classCount }, (): SignedMachine[] => [])
  classPairs(classCount).forEach(([negative, positive], machine) => {
    machines[negative].push({ machine, sign: -1 })
    machines[positive].push({ machine, sign: 1 })
  })
  return machines
}

/** Lists the numbers, such as −999, that marked a missing value in training. */
export function missingNumbers({ type, gaps = [] }: ValueInput): number[] {
  return type === 'number' ? gaps.map((marker) => parseNumber(marker)).filter(Number.isFinite) : []
}

export interface Spelling {
  text: string
  /** The expression's value for the level with this spelling. */
  value: number
  isMissing: boolean
}

/**
 * Lists the usual spellings of each level and of a missing value. `variants` adds the spellings that the export format
 * cannot normalise by itself.
 */
export function levelSpellings(
  { source, values, otherwise }: Expression & { op: 'level' },
  variants: (text: string) => string[]
): Spelling[] {
  const levels = [...new Set([...knownLevels(source), ...values.keys()])].filter((level) => level !== null)
  return Array.from(usualSpellings(levels, source.gaps ?? [], variants), ([text, level]) => ({
    text,
    value: values.get(level) ?? otherwise,
    isMissing: level === null
  }))
}

/** A 32-bit float holds every whole number up to 2²⁴, and has a relative rounding error of at most 2⁻²⁴. */
const FLOAT_PRECISION = 2 ** 24
/** Rounding errors below this share of a column's spread change a score by less than the solver's tolerance. */
const HARMLESS_ROUNDING = 1e-4

/** True if rounding a column to floats would change predictions, as for large numbers that differ only slightly. */
function losesDigitsAsFloat(source: SourceColumn, { scaling }: Preparation): boolean {
  if (source.type === 'category' || source.type === 'text') return false
  if (source.type === 'date' && !source.hasTime) return false
  const { deciles } = source
  const magnitude = Math.max(Math.abs(deciles[1]), Math.abs(deciles[9]))
  const spread = deciles[9] - deciles[1] || deciles[10] - deciles[0]
  const isExact = magnitude <= FLOAT_PRECISION && deciles.every((value) => Math.fround(value) === value)
  const preparedUnit = scaling === 'none' ? Math.min(1, spread) : spread
  return !isExact && spread > 0 && magnitude / FLOAT_PRECISION > HARMLESS_ROUNDING * preparedUnit
}

/**
 * True if the inputs must be doubles. Rounding to a float could move a time into another hour, or make an input of 0.1
 * differ from the constant 0.1 in a formula.
 */
export function needsDoubles(preparation: Preparation): boolean {
  const isTooFine = (feature: Feature): boolean =>
    losesDigitsAsFloat(feature, preparation) || splitsTimeIntoParts(feature) || departsAsFloat(feature)
  return preparation.formulas !== undefined || preparation.features.some(isTooFine)
}

/** True for a date with a time of day that is split into its hour, weekday or month. */
function splitsTimeIntoParts(feature: Feature): boolean {
  return feature.type === 'date' && feature.hasTime === true && blocksOf(feature).some(({ oneHot }) => oneHot)
}

/** True if rounding to a float would make a constant column look changed (see core/features/departure.ts). */
function departsAsFloat(feature: Feature): boolean {
  if (!('median' in feature) || feature.transforms?.[0].kind !== 'departure') return false
  return Math.abs(Math.fround(feature.median) - feature.median) > roundingNoiseAt(feature.median)
}

/** Neither format can split a text into words as Margin does, and other words would give other scores. */
export function refuseText({ features }: Preparation, format: string): void {
  const text = features.find(({ type }) => type === 'text')
  if (!text) return
  throw new MarginError(
    'no-text-export',
    `This model reads “${text.name}” as free text, and ${format} cannot split a text into the same words. Export the model file and score with “margin predict”, or fit without that column.`
  )
}
