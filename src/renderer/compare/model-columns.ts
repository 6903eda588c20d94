import type { ModelSummary } from '#contract/models'
import { type TestSet, testSets } from '#core/evaluate/evaluation'
import { counted, formatCount } from '#core/phrases'
import { goalOf } from '#core/settings/goal'
import { compareNames } from '#core/table/compare-names'
import type { Cell } from '#core/table/table'
import { type MetricName, metrics } from '#core/tasks/metrics'
import { describeRows, formatInterval, scoreCaveats, testSetNames } from '#presentation/evaluation'
import { formatMetric } from '#presentation/metrics'
import { formatNumber, formatSeconds } from '#presentation/numbers'
import { departures, settingColumns } from '#presentation/setting-columns'
import type { ScoresById } from './use-comparison'
import { findsOutliers } from '#core/tasks/by-task'
import { describeJudgement } from '#presentation/outliers'

export interface ModelCell {
  /** What it sorts by. */
  value: Cell
  text: string
  /** A second, smaller line. */
  context?: string
  /** A third, which warns. */
  caution?: string
  title?: string
  /** This setting differs from that of most of the models. */
  differs?: boolean
}

export interface ModelColumn {
  label: string
  numeric: boolean
  /** Whether the first click sorts from high to low, which for a score puts the best first. */
  descending?(model: ModelSummary): boolean
  cell(model: ModelSummary): ModelCell
}

export const nameColumn: ModelColumn = {
  label: 'Model',
  numeric: false,
  cell: ({ name }) => ({ value: name, text: name })
}

/** Sorts by how well the known cases are ranked, which does not depend on the share that is flagged. */
const unusualColumn: ModelColumn = {
  label: 'Unusual rows',
  numeric: true,
  descending: () => true,
  cell({ fittedTarget }) {
    if (!findsOutliers(fittedTarget)) return { value: null, text: '–' }
    const { known, flagged } = fittedTarget
    return {
      value: known?.rocAuc ?? null,
      text: `${formatCount(flagged)} flagged`,
      context:
        known &&
        `${formatCount(known.found)} of ${formatCount(known.cases)} known · ROC area ${formatMetric('rocAuc', known.rocAuc ?? undefined)}`,
      title: describeJudgement(fittedTarget)
    }
  }
}

/** The chosen metric, or the goal of a model of another task. */
export function metricOf({ fittedTarget, settings }: ModelSummary, chosen: MetricName): MetricName {
  return metrics[chosen].task === fittedTarget.task ? chosen : goalOf(settings, fittedTarget)
}

function scoreColumn(source: TestSet, scoresById: ScoresById, chosen: MetricName): ModelColumn {
  return {
    label: testSetNames[source],
    numeric: true,
    descending: (model) => metrics[metricOf(model, chosen)].higherIsBetter,
    cell(model) {
      const scores = scoresById.get(model.id)?.[source]
      if (!scores) return { value: null, text: scores === null ? '–' : '…' }
      const name = metricOf(model, chosen)
      const interval = scores.intervals[name]
      const notes = scores.notes.filter(({ code }) => code !== 'tuned')
      return {
        value: scores[name] ?? null,
        text: formatMetric(name, scores[name]),
        context: interval && formatInterval(name, interval),
        caution: [
          scoreCaveats(scores),
          notes.length > 0 && (scores.beatsBaseline ? counted(notes.length, 'note') : 'not above baseline')
        ]
          .filter(Boolean)
          .join(' · '),
        title: [
          `${metrics[name].label} on ${describeRows(scores)}, with its 95% interval.`,
          ...scores.notes.map(({ message }) => message)
        ].join('\n')
      }
    }
  }
}

function numberColumn(
  label: string,
  key: 'supportVectors' | 'fitSeconds',
  format: (value: number) => string
): ModelColumn {
  return { label, numeric: true, cell: (model) => ({ value: model[key], text: format(model[key]) }) }
}

/** The scores, the main settings and all that differ, then size and speed. */
export function modelColumns(models: ModelSummary[], scores: ScoresById, metric: MetricName): ModelColumn[] {
  const settings = settingColumns.flatMap((setting): ModelColumn[] => {
    const values = models.map((model) => setting.of(model))
    const departs = departures(setting, models)
    if (setting.main ? values.every((value) => value === null) : !departs.includes(true)) return []
    const cell = (model: ModelSummary): ModelCell => {
      const value = setting.of(model)
      return {
        value,
        text: typeof value === 'number' ? formatNumber(value) : (value ?? '–'),
        title: setting.detail?.(model),
        differs: value !== null && departs[models.indexOf(model)]
      }
    }
    return [{ label: setting.label, numeric: values.some((value) => typeof value === 'number'), cell }]
  })
  return [
    ...(models.every(({ fittedTarget }) => findsOutliers(fittedTarget))
      ? []
      : testSets.map((source) => scoreColumn(source, scores, metric))),
    ...(models.some(({ fittedTarget }) => findsOutliers(fittedTarget)) ? [unusualColumn] : []),
    ...settings,
    numberColumn('Support vectors', 'supportVectors', formatCount),
    numberColumn('Fit time', 'fitSeconds', formatSeconds)
  ]
}

/** Empty cells come last either way. */
export function sortedBy(models: ModelSummary[], column: ModelColumn, reversed: boolean): ModelSummary[] {
  const sign = !!column.descending?.(models[0]) === reversed ? 1 : -1
  return models.toSorted((first, second) => {
    const a = column.cell(first).value
    const b = column.cell(second).value
    if (a === null || b === null) return Number(a === null) - Number(b === null)
    return (
      sign * (typeof a === 'number' && typeof b === 'number' ? a - b : compareNames(String(a), String(b)))
    )
  })
}
