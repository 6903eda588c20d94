// The types and helpers for defining a setting. The definitions are in table.ts.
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
 *     fit        the fitted SVMs ("machines")
 *     decision   how the machines' outputs are used; the fits in the folds stay valid
 *     worth      the expected gain of acting on the predictions; the predictions stay valid
 *     record     only the model's description
 */
export type Effect = 'target' | 'holdout' | 'folds' | 'features' | 'fit' | 'decision' | 'worth' | 'record'

/**
 * The type of a simple value, from which its flag and control are generated. A record maps each allowed value to its
 * label.
 */
export type ValueKind = 'text' | 'number' | 'switch' | Readonly<Record<string, string>>

export interface Setting<Name extends string = string> {
  label: string
  affects: Effect
  /** The kernels that the setting applies to. If omitted, it applies to all. */
  kernels?: readonly KernelKind[]
  /** The tasks that the setting applies to. If omitted, it applies to all. */
  tasks?: readonly TaskName[]
  /** This setting is reset to its default when any of the listed settings changes. */
  resetBy?: readonly Name[]
  /** True if the default depends on the table. The flag's help then does not show `plainValue` as the default. */
  decided?: boolean
  /** A setting without a `kind` and a `flag` needs hand-written flags and a hand-written control. */
  kind?: ValueKind
  flag?: { name: string; value?: string; help: string }
  /**
   * Extra text for the setting's control in the window. If `advanced` is set, the control is listed under "Advanced".
   */
  control?: { label?: string; hint?: string; placeholder?: string; advanced?: boolean }
}

/** Defines a setting. `plainValue` is the table-independent default, which defaults/decide.ts may override. */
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
