action-mod = Jetpack
