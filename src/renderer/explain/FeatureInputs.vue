<script setup lang="ts">
// The inputs for a record's values. With many features, only the first few are listed, and a search box finds the
// others.
import { computed, ref } from 'vue'
import type { FeatureValue } from '#core/features/preparation'
import { formatCount } from '#core/phrases'
import type { HeldFeature } from '#core/view/picture'
import { filterByName } from '../ui/choice'
import SearchBox from '../ui/SearchBox.vue'
import FeatureInput from './FeatureInput.vue'

const props = withDefaults(
  defineProps<{ features: HeldFeature[]; edits: ReadonlyMap<string, FeatureValue>; maxListed?: number }>(),
  { maxListed: 30 }
)
defineEmits<{ edit: [name: string, value: FeatureValue] }>()

const MAX_WITHOUT_SEARCH = 10
const search = ref('')
const searchable = computed(() => props.features.length > Math.min(props.maxListed, MAX_WITHOUT_SEARCH))
const matching = computed(() => filterByName(props.features, searchable.value ? search.value : ''))

function currentValue({ name, value }: HeldFeature): FeatureValue {
  return props.edits.has(name) ? (props.edits.get(name) ?? null) : value
}
</script>

<template>
  <SearchBox
    v-if="searchable"
    v-model="search"
    class="small search flex-none"
    label="Find a value to change"
    placeholder="Find a feature"
  />
  <div class="stack small list gap-8 scrolls">
    <FeatureInput
      v-for="feature in matching.slice(0, maxListed)"
      :key="feature.name"
      :feature="feature"
      :model-value="currentValue(feature)"
      :changed="edits.has(feature.name)"
      @update:model-value="$emit('edit', feature.name, $event)"
    />
    <p v-if="matching.length > maxListed" class="muted">
      And {{ formatCount(matching.length - maxListed) }} more: find them by name.
    </p>
    <p v-else-if="matching.length === 0" class="muted">No feature here has that name.</p>
  </div>
</template>

<style scoped>
.search {
  height: 26px;
}
.list {
  min-height: 0;
  margin: -3px;
  padding: 3px;
}
</style>
