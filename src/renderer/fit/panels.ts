import type { Component } from 'vue'
import type { ModelSummary } from '#contract/models'
import { byTask } from '#core/tasks/by-task'
import { vectorName } from '#presentation/model'
import WhyPanel from '../explain/WhyPanel.vue'
import ImportancePanel from './importance/ImportancePanel.vue'
import LabelsPanel from './labels/LabelsPanel.vue'
import PerformancePanel from './performance/PerformancePanel.vue'
import SolverPanel from './solver/SolverPanel.vue'
import { classNames } from '../model-state/classes'
import VectorsPanel from './vectors/VectorsPanel.vue'
import WorthPanel from './worth/WorthPanel.vue'

/** One of the panels under the Fit tab's picture. Its view takes the prop `model: ModelSummary`. */
interface Panel {
  value: string
  label: string
  view: Component
}

const solverPanel: Panel = { value: 'solver', label: 'Solver', view: SolverPanel }
const whyPanel: Panel = { value: 'why', label: 'Why this prediction?', view: WhyPanel }

/**
 * An outlier model has no target to evaluate. Its main result is the list of unusual rows, which are support vectors.
 */
const outlierPanels: Panel[] = [
  { value: 'vectors', label: 'Unusual rows', view: VectorsPanel },
  solverPanel,
  whyPanel
]

function supervisedPanels(model: ModelSummary): Panel[] {
  const panels: Panel[] = [{ value: 'performance', label: 'Performance', view: PerformancePanel }]
  if (classNames(model).length === 2) panels.push({ value: 'worth', label: 'Worth', view: WorthPanel })
  if (classNames(model).length > 0) panels.push({ value: 'labels', label: 'Labels', view: LabelsPanel })
  panels.push(
    { value: 'vectors', label: vectorName(model.status).heading, view: VectorsPanel },
    { value: 'importance', label: 'Importance', view: ImportancePanel },
    solverPanel,
    whyPanel
  )
  return panels
}

export function panelsFor(model: ModelSummary): Panel[] {
  return byTask(model.fittedTarget, {
    classify: () => supervisedPanels(model),
    regress: () => supervisedPanels(model),
    outliers: () => outlierPanels
  })
}
