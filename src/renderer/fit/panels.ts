import type { Component } from 'vue'
import WhyPanel from '../explain/WhyPanel.vue'
import ImportancePanel from './importance/ImportancePanel.vue'
import PerformancePanel from './performance/PerformancePanel.vue'
import SolverPanel from './solver/SolverPanel.vue'
import VectorsPanel from './vectors/VectorsPanel.vue'

/** The panels under the chart. Each takes the prop `model: ModelSummary`. */
export const fitPanels: { value: string; label: string; view: Component }[] = [
  { value: 'performance', label: 'Performance', view: PerformancePanel },
  { value: 'vectors', label: 'Support vectors', view: VectorsPanel },
  { value: 'importance', label: 'Importance', view: ImportancePanel },
  { value: 'solver', label: 'Solver', view: SolverPanel },
  { value: 'why', label: 'Why this prediction?', view: WhyPanel }
]

/** With no target there is nothing to score, and the support vectors are the answer. */
export const outlierPanels = [
  { value: 'vectors', label: 'Unusual rows', view: VectorsPanel },
  ...fitPanels.filter(({ value }) => value === 'solver' || value === 'why')
]
