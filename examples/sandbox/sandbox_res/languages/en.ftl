action-forward = Drive forward
action-back = Reverse
action-left = Steer left
action-right = Steer right
action-brake = Brake
action-mod = The vehicle's extra
action-reset = Right the car
