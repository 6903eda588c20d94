// A model rearranged for the ONNX and SQL exports, which have no loops to walk them with.
import { MarginError } from '#core/errors'
import { roundingNoiseAt } from '#core/features/departure'
import type { Expression, ValueInput } from '#core/features/expression'
import { blocksOf, type Feature, type Preparation } from '#core/features/preparation'
import { knownLevels } from '#core/features/source-column'
import type { Predictor } from '#core/pipeline/model'
import { usualSpellings } from '#core/table/given-levels'
import { parseNumber } from '#core/table/parse-number'
import { hasClasses } from '#core/tasks/by-task'
import { classPairs } from '#core/tasks/fitted-target'

/** A support vector and its coefficients: one in all for a single machine, else one against each class. */
export interface WeightedVector {
  vector: number
  coefficients: number[]
}

/**
 * The support vectors of each class; a single machine has one group. The machine of classes i and j
 * takes coefficient j of group i and coefficient i of group j, so that each vector is stored once.
 */
export function vectorGroups({ svm, fittedTarget }: Predictor): WeightedVector[][] {
  const size = hasClasses(fittedTarget) && svm.machines.length > 1 ? fittedTarget.classes.length : 1
  const groups = Array.from({ length: size }, () => new Map<number, number[]>())
  for (const { pair, vectors, coefficients } of svm.machines) {
    const [negative, positive] = pair && size > 1 ? pair : [0, 0]
    vectors.forEach((vector, index) => {
      const [own, other] = coefficients[index] > 0 ? [positive, negative] : [negative, positive]
      const entry = groups[own].get(vector) ?? Array<number>(size).fill(0)
      entry[other] += coefficients[index]
      groups[own].set(vector, entry)
    })
  }
  return groups.map((group) => [...group].map(([vector, coefficients]) => ({ vector, coefficients })))
}

/** A machine as one class sees it: `sign` times its score is in that class's favour. */
export interface SignedMachine {
  machine: number
  sign: 1 | -1
}

export function machinesByClass(classCount: number): SignedMachine[][] {
  const machines = Array.from({ length: classCount }, (): SignedMachine[] => [])
  classPairs(classCount).forEach(([negative, positive], machine) => {
    machines[negative].push({ machine, sign: -1 })
    machines[positive].push({ machine, sign: 1 })
  })
  return machines
}

/** The numbers, such as −999, that were missing values in training. */
export function missingNumbers({ type, gaps = [] }: ValueInput): number[] {
  return type === 'number' ? gaps.map((gap) => parseNumber(gap)).filter(Number.isFinite) : []
}

export interface Spelling {
  text: string
  /** The number of the level that it stands for. */
  value: number
  isMissing: boolean
}

/** The usual ways to write each level and a gap. `variants` adds those that the export cannot work out itself. */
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

/** Single precision would move a time across the hour, or 0.1 off a formula's 0.1, so a model that has such steps takes doubles. */
export function needsDoubles({ features, formulas }: Preparation): boolean {
  return (
    !!formulas ||
    features.some(
      (feature) =>
        (feature.type === 'date' && feature.hasTime && blocksOf(feature).some(({ oneHot }) => oneHot)) ||
        departsAsFloat(feature)
    )
  )
}

/** Whether a column that never varied would seem to, once its value is rounded to a float. */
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
