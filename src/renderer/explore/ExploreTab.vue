<script setup lang="ts">
import { useFit } from '../model-state/use-fit'
import RequestFrame from '../ui/RequestFrame.vue'
import ExploreViews from './ExploreViews.vue'

const fit = useFit()
</script>

<template>
  <ExploreViews v-if="fit.settings && !fit.startRequest.busy" :settings="fit.settings" />
  <RequestFrame v-else class="tab-waiting" :request="fit.startRequest" />
</template>
