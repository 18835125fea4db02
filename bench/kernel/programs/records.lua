return function(n)
	local recent, total = {}, 0.0
	for i = 0, n - 1 do
		local p = { x = i, y = i + 1, weight = 0.5 }
		recent[i % 1000 + 1] = p
		total = total + (p.x + p.y) * p.weight
	end
	return total + recent[1].weight
end
