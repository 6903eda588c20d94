import type { ModelFacts } from '#core/pipeline/facts'
import {
  affecting,
  applies,
  type FitSettings,
  replacedByNu,
  type SettingName,
  settingNames,
  settingTable
} from '#core/settings/settings'
import { tuningEffect } from '#core/settings/tuned'
import { kernelNames } from '#core/svm/kernel'
import type { Cell, Formula } from '#core/table/table'
import { lossOf, scalingNames } from './model'
import { formatNumber } from './numbers'
import { describeSelection } from './settings'
import { transformLines } from './transforms'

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

/** By default a column holds the setting's value, under its name in snake case. */
function columnFor(setting: SettingName, own: Partial<SettingColumn> = {}): SettingColumn {
  const { of = ({ settings }) => cellOf(settings[setting]) } = own
  return {
    label: settingTable[setting].label,
    name: snakeCase(setting),
    ...own,
    of: (model) =>
      applies(setting, model.kernel.kind, model.fittedTarget.task) &&
      replacedByNu(model.settings, model.fittedTarget.task) !== setting
        ? of(model)
        : null
  }
}

function cellOf(value: FitSettings[SettingName]): Cell {
  if (typeof value === 'boolean') return yesOrNo(value)
  return value !== null && typeof value === 'object' ? JSON.stringify(value) : value
}

export const snakeCase = (name: string): string =>
  name.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`)

const describeFormula = ({ name, text }: Formula): string => `${name} = ${text.replace(/^\s*=?\s*/, '')}`

const linesOfTransforms = ({ settings, features }: ModelFacts): string[] =>
  transformLines(settings.transforms, [settings.target, ...features.map(({ name }) => name)])

const leading: { [Name in SettingName]?: Partial<SettingColumn> } = {
  kernel: { main: true, of: ({ kernel }) => kernelNames[kernel.kind] },
  cost: { name: 'C', main: true },
  gamma: { main: true, of: ({ kernel }) => ('gamma' in kernel ? kernel.gamma : null) },
  degree: {},
  coef0: { of: ({ kernel }) => ('coef0' in kernel ? kernel.coef0 : null) },
  epsilon: {},
  nu: {},
  features: {
    main: true,
    of: ({ features }) => features.length,
    detail: ({ features }) => features.map(({ name }) => name).join(', ')
  },
  transforms: {
    of: (model) => {
      const lines = linesOfTransforms(model)
      return lines.length > 0
        ? lines.slice(0, 3).join('; ') + (lines.length > 3 ? `; and ${lines.length - 3} more` : '')
        : null
    },
    detail: (model) => linesOfTransforms(model).join('; ')
  },
  select: { name: 'selection', of: ({ settings: { select } }) => select && describeSelection(select) },
  scale: { name: 'scaling', of: ({ settings }) => scalingNames[settings.scale] },
  classWeights: {
    of: ({ settings: { classWeights: weights } }) =>
      Array.isArray(weights) ? weights.map(({ name, weight }) => `${name}=${weight}`).join(', ') : weights
  },
  probability: { name: 'probabilities', of: ({ hasProbabilities }) => yesOrNo(hasProbabilities) },
  loss: { of: ({ settings }) => lossOf(settings) }
}

/** The target and the split are described apart, since they decide which models are comparable. So are the stakes. */
const shownElsewhere: SettingName[] = [
  ...affecting('target', 'holdout', 'folds', 'worth'),
  'positive',
  'tuned',
  'refit'
]

export const settingColumns: SettingColumn[] = [
  ...[...new Set([...(Object.keys(leading) as SettingName[]), ...settingNames])]
    .filter((name) => !shownElsewhere.includes(name))
    .map((name) => columnFor(name, leading[name])),
  {
    label: 'Formulas',
    name: 'formulas',
    of: ({ formulas }) => formulas?.map(describeFormula).join('; ') ?? null
  },
  columnFor('tuned', { of: ({ settings }) => yesOrNo(tuningEffect(settings) !== null) }),
  columnFor('refit', { name: 'refitted_on_all_rows' })
]

/** For each model, whether it departs from the value that most of them share. With no such value, all do. */
export function departures(
  { of, detail = of }: { of: SettingColumn['of']; detail?: SettingColumn['of'] },
  models: ModelFacts[]
): boolean[] {
  // An automatic γ differs in digits that no table shows.
  const values = models
    .map((model) => detail(model))
    .map((value) => (typeof value === 'number' ? formatNumber(value) : value))
  return values.map((value) => 2 * values.filter((other) => other === value).length <= values.length)
}
