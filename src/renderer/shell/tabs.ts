import type { Component } from 'vue'
import type { Tab } from '#contract/app'
import CompareTab from '../compare/CompareTab.vue'
import DataTab from '../data/DataTab.vue'
import ExploreTab from '../explore/ExploreTab.vue'
import FitTab from '../fit/FitTab.vue'
import PredictTab from '../predict/PredictTab.vue'

/** A dataset's tabs, in the order of the work. Each view fills the space under the tabs. */
export const datasetTabs: { value: Tab; label: string; view: Component }[] = [
  { value: 'data', label: 'Data', view: DataTab },
  { value: 'explore', label: 'Explore', view: ExploreTab },
  { value: 'fit', label: 'Fit', view: FitTab },
  { value: 'compare', label: 'Compare', view: CompareTab },
  { value: 'predict', label: 'Predict', view: PredictTab }
]
