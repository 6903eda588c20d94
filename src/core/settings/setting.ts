import { z } from 'zod'
import type { KernelKind } from '../svm/kernel'
import type { TaskName } from '../tasks/by-task'

/**
 * The earliest step of a fit that a setting affects.
 *
 *     target     what is predicted, and for which rows
 *     holdout    which rows are held out
 *     folds      how the other rows are used
 *     features   how columns become numbers
 *     fit        the machines
 *     decision   what is made of the machines after the folds, so that no fit in a fold changes
 *     worth      what acting on the predictions is reckoned to gain, and no prediction itself
 *     record     only what is said about the model
 */
export type Effect = 'target' | 'holdout' | 'folds' | 'features' | 'fit' | 'decision' | 'worth' | 'record'

/** A simple value's flag and control follow from its kind. A record lists the allowed values, each with its label. */
export type ValueKind = 'text' | 'number' | 'switch' | Readonly<Record<string, string>>

export interface Setting<Name extends string = string> {
  label: string
  affects: Effect
  /** The kernels that it applies to. By default it applies to all. */
  kernels?: readonly KernelKind[]
  /** The tasks that it applies to. By default it applies to all. */
  tasks?: readonly TaskName[]
  /** A change of any of these settings puts this one back to its default. */
  resetBy?: readonly Name[]
  /** True if its default depends on the table. Its flag's help then does not give the plain value as the default. */
  decided?: boolean
  /** A setting without a `kind` and a `flag` needs hand-written flags and a hand-written control. */
  kind?: ValueKind
  flag?: { name: string; value?: string; help: string }
  /** What its control says, where that is more than the label. `advanced` lists it under that heading. */
  control?: { label?: string; hint?: string; placeholder?: string; advanced?: boolean }
}

/** Defines a setting. `plainValue` is its default, unless the table's values decide another. */
export function setting<Schema extends z.ZodType, const Description extends Setting>(
  schema: Schema,
  plainValue: z.output<Schema>,
  description: Description
): Description & { schema: Schema; plainValue: z.output<Schema> } {
  return { ...description, schema, plainValue }
}

export function positiveNumber(name: string): z.ZodNumber {
  const error = `${name} must be a number greater than 0.`
  return z.number({ error }).positive({ error })
}

export function wholeNumber(name: string, min: number, max: number): z.ZodNumber {
  const error = `${name} must be a whole number from ${min} to ${max}.`
  return z.number({ error }).int({ error }).min(min, { error }).max(max, { error })
}
