import { z } from 'zod'
import type { KernelKind } from '../svm/kernel'
import type { TaskName } from '../tasks/by-task'

/**
 * What a change of a setting can change, from the earliest step on.
 * "holdout" is which rows are held out, and "folds" how the others are used.
 * A "decision" comes after the folds, and changes no fit in them. "worth" changes no prediction, only what acting on
 * them is reckoned to gain. A "record" changes only what is said of it.
 */
export type Effect = 'target' | 'holdout' | 'folds' | 'features' | 'fit' | 'decision' | 'worth' | 'record'

/** A plain value, whose flag and control follow from its kind. Choices come with their labels. */
export type ValueKind = 'text' | 'number' | 'switch' | Readonly<Record<string, string>>

export interface Setting<Name extends string = string> {
  label: string
  affects: Effect
  /** The kernels and tasks that it applies to, if not all. */
  kernels?: readonly KernelKind[]
  tasks?: readonly TaskName[]
  /** A change of any of these puts it back to its default. */
  resetBy?: readonly Name[]
  /** Its default depends on the table, so its flag's help does not give the plain value as the default. */
  decided?: boolean
  /** Without these two, it has flags and a control of its own making. */
  kind?: ValueKind
  flag?: { name: string; value?: string; help: string }
  /** What its control says, where that is more than the label. `advanced` lists it under that heading. */
  control?: { label?: string; hint?: string; placeholder?: string; advanced?: boolean }
}

export function setting<Schema extends z.ZodType, const About extends Setting>(
  schema: Schema,
  usual: z.output<Schema>,
  about: About
): About & { schema: Schema; usual: z.output<Schema> } {
  return { ...about, schema, usual }
}

export function positive(name: string): z.ZodNumber {
  const error = `${name} must be a number greater than 0.`
  return z.number({ error }).positive({ error })
}

export function whole(name: string, least: number, most: number): z.ZodNumber {
  const error = `${name} must be a whole number from ${least} to ${most}.`
  return z.number({ error }).int({ error }).min(least, { error }).max(most, { error })
}
