<script setup lang="ts">
// The layout of the Explore tab. The left panel ranks columns and pairs by their relevance to the target. The
// right panel shows one view at a time.
import { computed } from 'vue'
import { findNamed } from '#core/named'
import type { FitSettings } from '#core/settings/settings'
import { useQuery } from '../bridge/use-request'
import TargetPicker from '../model-parts/TargetPicker.vue'
import { useFit } from '../model-state/use-fit'
import { choicesOf } from '../ui/choice'
import TabStrip from '../ui/TabStrip.vue'
import BestPairs from './BestPairs.vue'
import CorrelationsView from './CorrelationsView.vue'
import DistributionView from './DistributionView.vue'
import FeatureRanking from './FeatureRanking.vue'
import OverviewView from './OverviewView.vue'
import ScatterView from './ScatterView.vue'
import { useExplore } from './use-explore'

const props = defineProps<{ settings: FitSettings }>()

const views = choicesOf({
  overview: 'Overview',
  distribution: 'Distribution',
  scatter: 'Scatter plot',
  correlations: 'Correlations'
})

const fit = useFit()
const explore = useExplore()

const ranking = useQuery('features.relevance', () =>
  explore.training ? { versionId: explore.rows.versionId, ...explore.training } : undefined
)
// These requests run one after another. If they ran together, each would load a long table into a process of
// its own.
const findings = useQuery('explore.findings', () => explore.rows, { paused: () => ranking.busy })
const pairs = useQuery(
  'explore.pairs',
  () => (explore.training ? { ...explore.rows, training: explore.training } : undefined),
  { paused: () => ranking.busy || findings.busy }
)
const leakingColumns = computed(() => findings.value?.find(({ code }) => code === 'leakage')?.columns ?? [])

/**
 * The order in which views choose their default columns: usable columns by relevance, and then all the
 * others.
 */
const defaultColumns = computed(() => {
  const usable = new Set(
    fit.columns
      .filter(({ name, exclusion }) => !exclusion && name !== props.settings.target)
      .map(({ name }) => name)
  )
  const ranked = (ranking.value?.columns ?? []).map(({ name }) => name).filter((name) => usable.has(name))
  return [...new Set([...ranked, ...usable, ...fit.columns.map(({ name }) => name)])]
})
const exists = (name: string | null): name is string => !!findNamed(fit.columns, name)
const column = computed(() => (exists(explore.column) ? explore.column : defaultColumns.value[0]))
const plane = computed((): [string, string] => {
  const chosen = [explore.plane, pairs.value?.pairs[0]?.columns].find((columns) => columns?.every(exists))
  return chosen ?? [defaultColumns.value[0], defaultColumns.value[1]]
})
</script>

<template>
  <div class="with-side-panel grow">
    <section class="side side-panel gap-14 scrolls stack" aria-label="Relations to the target">
      <TargetPicker :settings="settings" />
      <template v-if="explore.training">
        <FeatureRanking
          :ranking="ranking"
          :leaking-columns="leakingColumns"
          :current="explore.view === 'distribution' ? column : null"
        />
        <BestPairs
          :request="pairs"
          :class="{ stale: ranking.slow || findings.slow }"
          :current="explore.view === 'scatter' ? plane : null"
        />
      </template>
    </section>
    <TabStrip v-model="explore.view" class="tab-body" label="Views of the data" :choices="views">
      <KeepAlive>
        <OverviewView v-if="explore.view === 'overview'" :settings="settings" :findings="findings" />
        <DistributionView v-else-if="explore.view === 'distribution'" :settings="settings" :column="column" />
        <ScatterView v-else-if="explore.view === 'scatter'" :settings="settings" :plane="plane" />
        <CorrelationsView v-else />
      </KeepAlive>
    </TabStrip>
  </div>
</template>

<style scoped>
.side :deep(.entry) {
  width: 100%;
  height: 24px;
  padding: 0 6px;
  border-radius: 4px;
  text-align: left;
  outline-offset: -2px;
}
.side :deep(.entry:hover) {
  background: var(--canvas);
}
.side :deep(.entry[aria-current='true']) {
  background: var(--accent-soft);
}
</style>
