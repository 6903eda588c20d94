import type { Component } from 'vue'
import type { ModelSummary } from '#contract/models'
import { findsOutliers } from '#core/tasks/by-task'
import { vectorName } from '#presentation/model'
import WhyPanel from '../explain/WhyPanel.vue'
import ImportancePanel from './importance/ImportancePanel.vue'
import PerformancePanel from './performance/PerformancePanel.vue'
import SolverPanel from './solver/SolverPanel.vue'
import { classNames } from '../model-state/classes'
import VectorsPanel from './vectors/VectorsPanel.vue'
import WorthPanel from './worth/WorthPanel.vue'

/** Its view takes the prop `model: ModelSummary`. */
interface Panel {
  value: string
  label: string
  view: Component
}

const fitPanels: Panel[] = [
  { value: 'performance', label: 'Performance', view: PerformancePanel },
  { value: 'worth', label: 'Worth', view: WorthPanel },
  { value: 'vectors', label: 'Support vectors', view: VectorsPanel },
  { value: 'importance', label: 'Importance', view: ImportancePanel },
  { value: 'solver', label: 'Solver', view: SolverPanel },
  { value: 'why', label: 'Why this prediction?', view: WhyPanel }
]

/** With no target there is nothing to score, and the support vectors are the answer. */
const outlierPanels = [
  { value: 'vectors', label: 'Unusual rows', view: VectorsPanel },
  ...fitPanels.filter(({ value }) => value === 'solver' || value === 'why')
]

/** The panels under the chart. */
export function panelsFor(model: ModelSummary): Panel[] {
  if (findsOutliers(model.fittedTarget)) return outlierPanels
  return fitPanels
    .filter(({ value }) => value !== 'worth' || classNames(model).length === 2)
    .map((panel) =>
      panel.value === 'vectors' ? { ...panel, label: vectorName(model.status).heading } : panel
    )
}
