<script setup lang="ts">
// A record's values to edit. Of many features it lists the first, and finds the others by name.
import { computed, ref } from 'vue'
import type { FeatureValue } from '#core/features/preparation'
import { formatCount } from '#core/phrases'
import type { HeldFeature } from '#core/view/picture'
import { withName } from '../ui/choice'
import SearchBox from '../ui/SearchBox.vue'
import FeatureInput from './FeatureInput.vue'

const props = withDefaults(
  defineProps<{ features: HeldFeature[]; edits: ReadonlyMap<string, FeatureValue>; most?: number }>(),
  { most: 30 }
)
defineEmits<{ edit: [name: string, value: FeatureValue] }>()

const MOST_UNSEARCHED = 10
const search = ref('')
const searchable = computed(() => props.features.length > Math.min(props.most, MOST_UNSEARCHED))
const matching = computed(() => withName(props.features, searchable.value ? search.value : ''))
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
      v-for="feature in matching.slice(0, most)"
      :key="feature.name"
      :feature="feature"
      :model-value="edits.has(feature.name) ? (edits.get(feature.name) ?? null) : feature.value"
      :changed="edits.has(feature.name)"
      @update:model-value="$emit('edit', feature.name, $event)"
    />
    <p v-if="matching.length > most" class="muted">
      And {{ formatCount(matching.length - most) }} more: find them by name.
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
