import type { ModelFacts } from '#core/pipeline/facts'
import { tuningEffect } from '#core/settings/tuned'
import type { Cell } from '#core/table/table'
import { kernelNames, scalingNames } from './model'
import { describeSelection } from './settings'

/** One setting as a column of a table of models. */
export interface SettingColumn {
  label: string
  /** Its heading in an exported table. */
  name: string
  /** Null where the setting does not apply. */
  of(model: ModelFacts): Cell
  /** What it comes to in full, where the cell only sums it up. */
  detail?(model: ModelFacts): string
  /** Shown even when all the models agree on it. */
  main?: boolean
}

const yesOrNo = (yes: boolean): string => (yes ? 'yes' : 'no')

function classWeights({ fittedTarget, settings: { classWeights } }: ModelFacts): Cell {
  if (fittedTarget.task === 'regress') return null
  return Array.isArray(classWeights)
    ? classWeights.map(({ name, weight }) => `${name}=${weight}`).join(', ')
    : classWeights
}

export const settingColumns: SettingColumn[] = [
  { label: 'Kernel', name: 'kernel', main: true, of: ({ kernel }) => kernelNames[kernel.kind] },
  { label: 'C', name: 'C', main: true, of: ({ settings }) => settings.cost },
  { label: 'γ', name: 'gamma', main: true, of: ({ kernel }) => ('gamma' in kernel ? kernel.gamma : null) },
  { label: 'Degree', name: 'degree', of: ({ kernel }) => ('degree' in kernel ? kernel.degree : null) },
  { label: 'Constant', name: 'coef0', of: ({ kernel }) => ('coef0' in kernel ? kernel.coef0 : null) },
  {
    label: 'ε',
    name: 'epsilon',
    of: ({ fittedTarget, settings }) => (fittedTarget.task === 'regress' ? settings.epsilon : null)
  },
  {
    label: 'Features',
    name: 'features',
    main: true,
    of: ({ features }) => features.length,
    detail: ({ features }) => features.map(({ name }) => name).join(', ')
  },
  {
    label: 'Selection',
    name: 'selection',
    of: ({ settings: { select } }) => select && describeSelection(select)
  },
  { label: 'Scaling', name: 'scaling', of: ({ settings }) => scalingNames[settings.scale] },
  { label: 'Weights', name: 'class_weights', of: classWeights },
  {
    label: 'Probabilities',
    name: 'probabilities',
    of: ({ fittedTarget, hasProbabilities }) =>
      fittedTarget.task === 'classify' ? yesOrNo(hasProbabilities) : null
  },
  {
    label: 'Threshold',
    name: 'threshold',
    of: ({ settings }) => settings.threshold
  },
  { label: 'Solver', name: 'solver', of: ({ settings }) => settings.solver },
  { label: 'Tolerance', name: 'tolerance', of: ({ settings }) => settings.tolerance },
  { label: 'Time limit', name: 'time_limit_seconds', of: ({ settings }) => settings.timeLimitSeconds },
  { label: 'Tuned', name: 'tuned', of: ({ settings }) => yesOrNo(tuningEffect(settings) !== null) },
  { label: 'All rows', name: 'refitted_on_all_rows', of: ({ settings }) => yesOrNo(settings.refit) }
]

/** For each model, whether it departs from the value that most of them share. With no such value, all do. */
export function departures(
  { of, detail = of }: { of: SettingColumn['of']; detail?: SettingColumn['of'] },
  models: ModelFacts[]
): boolean[] {
  const values = models.map((model) => detail(model))
  return values.map((value) => 2 * values.filter((other) => other === value).length <= values.length)
}
