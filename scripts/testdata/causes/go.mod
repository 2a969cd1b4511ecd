module example.com/causes

go 1.26.0

require example.com/dep v0.0.0

replace example.com/dep => ./dep
