// The panels of the Fit tab's results, and which of them a model has.
import type { Component } from 'vue'
import type { ModelSummary } from '#contract/models'
import { byTask } from '#core/tasks/by-task'
import { vectorName } from '#presentation/model'
import WhyPanel from '../explain/WhyPanel.vue'
import { classNames } from '../model-state/classes'
import ImportancePanel from './importance/ImportancePanel.vue'
import LabelsPanel from './labels/LabelsPanel.vue'
import OverviewPanel from './overview/OverviewPanel.vue'
import IntervalsPanel from './performance/IntervalsPanel.vue'
import PerformancePanel from './performance/PerformancePanel.vue'
import ThresholdPanel from './performance/ThresholdPanel.vue'
import SolverPanel from './solver/SolverPanel.vue'
import VectorsPanel from './vectors/VectorsPanel.vue'
import WorthPanel from './worth/WorthPanel.vue'

interface Panel {
  value: string
  label: string
  /** It takes the prop `model: ModelSummary`. */
  view: Component
  /** The page of the manual that explains the panel. */
  help: string
}

const overview: Panel = { value: 'overview', label: 'Overview', view: OverviewPanel, help: 'reference/views' }
const performance: Panel = {
  value: 'performance',
  label: 'Performance',
  view: PerformancePanel,
  help: 'reference/scores'
}
const threshold: Panel = {
  value: 'threshold',
  label: 'Threshold',
  view: ThresholdPanel,
  help: 'reference/scores#threshold'
}
const intervals: Panel = {
  value: 'intervals',
  label: 'Intervals',
  view: IntervalsPanel,
  help: 'reference/fitting#prediction-intervals'
}
const worth: Panel = { value: 'worth', label: 'Worth', view: WorthPanel, help: 'reference/decisions' }
const labels: Panel = { value: 'labels', label: 'Labels', view: LabelsPanel, help: 'reference/labels' }
const importance: Panel = {
  value: 'importance',
  label: 'Importance',
  view: ImportancePanel,
  help: 'reference/views#importance-and-effects'
}
const why: Panel = { value: 'why', label: 'Why', view: WhyPanel, help: 'reference/views#why-this-prediction' }
const solver: Panel = { value: 'solver', label: 'Solver', view: SolverPanel, help: 'reference/mathematics' }
/** The main result of a model without a target is its list of unusual rows, which are its support vectors. */
const unusualRows: Panel = {
  value: 'vectors',
  label: 'Unusual rows',
  view: VectorsPanel,
  help: 'reference/unusual-rows'
}

/** The panels that answer an analyst's questions come first, and those about the mathematics last. */
export function panelsFor(model: ModelSummary): Panel[] {
  const vectors: Panel = {
    value: 'vectors',
    view: VectorsPanel,
    label: vectorName(model.status).heading,
    help: 'reference/views#support-vectors'
  }
  const decisions = classNames(model).length === 2 ? [threshold, worth] : []
  return byTask(model.fittedTarget, {
    classify: () => [overview, performance, ...decisions, importance, why, labels, vectors, solver],
    regress: () => [overview, performance, intervals, importance, why, vectors, solver],
    outliers: () => [overview, unusualRows, why, solver]
  })
}
